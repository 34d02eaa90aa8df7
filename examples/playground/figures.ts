import * as Plot from '@observablehq/plot';
import type { Matrix } from 'lanewise';

export const GRID = 160;

export interface Points {
  readonly X: Matrix;
  readonly y: readonly number[];
}

const OUTSIDE = '#2b6cb0';
const INSIDE = '#dd6b20';
const WIDTH = 440;

function square(ariaLabel: string, marks: Plot.Markish[]): Element {
  const axis = { domain: [0, 1], axis: null };
  const color = { type: 'linear', domain: [0, 0.5, 1], range: [OUTSIDE, '#ffffff', INSIDE] } as const;
  return Plot.plot({
    width: WIDTH,
    height: WIDTH,
    margin: 1,
    x: axis,
    y: axis,
    color,
    ariaLabel,
    marks: [...marks, Plot.frame()],
  });
}

/** `values` go row by row from the bottom left of the grid. */
function ground(values: ArrayLike<number>, opacity: number): Plot.Raster {
  return Plot.raster(Array.from(values), { width: GRID, height: GRID, x1: 0, y1: 0, x2: 1, y2: 1, opacity });
}

export function truthFigure(classes: ArrayLike<number>, { X, y }: Points): Element {
  return square('The true classes, with the training points', [
    ground(classes, 0.25),
    Plot.dot(X.toArray(), { fill: y, r: 2 }),
  ]);
}

export function predictedFigure(chances: Float64Array): Element {
  return square('The predicted classes, shaded by certainty', [ground(chances, 1)]);
}

/** From `toText()`, whose indentation gives each rule's depth. */
export function treeFigure(text: string): Element {
  const path: string[] = [];
  const leaves = text.split('\n').flatMap((line) => {
    const [rule, outcome] = line
      .trim()
      .replace(/\d\.\d{3,}/, (value) => Number(value).toFixed(2))
      .replace('<=', '≤')
      .split(': ');
    path.splice(line.search(/\S/) / 4, path.length, rule);
    return outcome ? [['all', ...path, outcome.split(' ')[0]].join('/')] : [];
  });
  return Plot.plot({
    width: WIDTH,
    height: 280,
    margin: 20,
    marginRight: 60,
    axis: null,
    color: { domain: ['outside', 'inside'], range: [OUTSIDE, INSIDE], unknown: '#505860' },
    ariaLabel: 'A decision tree',
    ariaDescription: text,
    style: 'font-size: 12px',
    marks: [
      Plot.link(leaves, Plot.treeLink({ stroke: '#b5bcc4' })),
      Plot.dot(leaves, Plot.treeNode({ fill: 'node:name', r: 4 })),
      Plot.text(
        leaves,
        Plot.treeNode({ text: 'node:name', dy: -11, treeFilter: 'node:internal', stroke: '#fff', fill: '#1b1f24' }),
      ),
      Plot.text(leaves, Plot.treeNode({ text: 'node:name', dx: 8, textAnchor: 'start', treeFilter: 'node:external' })),
    ],
  });
}

export function kFigure(points: readonly { k: number; accuracy: number }[]): Element {
  const best = points.reduce((most, point) => (point.accuracy > most.accuracy ? point : most));
  const position = { x: 'k', y: 'accuracy' };
  return Plot.plot({
    width: WIDTH,
    height: 280,
    marginTop: 36,
    marginBottom: 36,
    style: 'font-size: 12px',
    y: { label: 'Accuracy (%)', percent: true, grid: true, nice: true },
    ariaLabel: `Accuracy against k, which is best at ${best.k}`,
    marks: [
      Plot.line(points, { ...position, stroke: OUTSIDE }),
      Plot.dot([best], { ...position, fill: INSIDE, r: 5 }),
      Plot.text([best], { ...position, text: () => `k = ${best.k}`, dy: -14 }),
    ],
  });
}
