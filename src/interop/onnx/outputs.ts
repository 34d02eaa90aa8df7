// From scores to the graph's outputs.

import type { Label } from '../../core/types.js';
import type { ImportedLink } from '../../imported/links.js';
import type { Graph } from './graph.js';
import type { DataType } from './messages.js';

/** How a model's scores become its answers. */
export interface Answering {
  readonly classes: readonly Label[] | undefined;
  /** None for a classifier without probabilities. */
  readonly link: Exclude<ImportedLink, 'none'> | undefined;
  /** Multiplies the scores before the link. */
  readonly scale: number;
  /** Whether the greatest score gives the label. Otherwise the greatest probability does, which rounding may tie. */
  readonly ranksScores: boolean;
}

/** A score of 0 for the first of two classes, beside the second's. */
function paired(graph: Graph, scores: string): string {
  return graph.join([graph.repeat([0], scores), scores]);
}

/** log(1 + eᶻ), as max(z, 0) + log(1 + exp(−|z|)). ONNX Runtime's own Softplus has no float64. */
function softplus(graph: Graph, scores: string): string {
  const size = graph.apply('Abs', [scores]);
  const positivePart = graph.calculate('Div', graph.apply('Add', [scores, size]), [2]);
  const small = graph.apply('Exp', [graph.apply('Neg', [size])]);
  const sum = graph.calculate('Add', small, [1]);
  // What the sum rounded away stands in for a log1p.
  const lost = graph.apply('Div', [graph.apply('Sub', [small, graph.calculate('Sub', sum, [1])]), sum]);
  return graph.apply('Add', [positivePart, graph.apply('Add', [graph.apply('Log', [sum]), lost])]);
}

function modifiedHuber(graph: Graph, scores: string, width: number): string {
  const [zero, one] = [0, 1].map((value) => graph.constant('double', [value]));
  const clipped = graph.apply('Min', [graph.apply('Max', [scores, graph.constant('double', [-1])]), one]);
  const shares = graph.calculate('Div', graph.calculate('Add', clipped, [1]), [2]);
  if (width === 1) return graph.join([graph.apply('Sub', [one, shares]), shares]);
  const total = graph.apply('Gemm', [shares, graph.constant('double', new Float64Array(width).fill(1), [width, 1])]);
  const even = graph.constant('double', [1 / width]);
  return graph.apply('Where', [graph.apply('Greater', [total, zero]), graph.apply('Div', [shares, total]), even]);
}

function linked(graph: Graph, scores: string, width: number, link: NonNullable<Answering['link']>): string {
  const softmax = (logits: string): string => graph.apply('Softmax', [logits], { axis: 1 });
  const negative = (value: string): string => graph.apply('Neg', [value]);
  switch (link) {
    case 'identity':
      return scores;
    case 'log':
      return graph.apply('Exp', [scores]);
    case 'signedSquare':
      return graph.apply('Mul', [scores, graph.apply('Abs', [scores])]);
    case 'softplus':
      return softplus(graph, scores);
    case 'sigmoid': {
      const sum = graph.calculate('Add', graph.apply('Exp', [negative(scores)]), [1]);
      return graph.apply('Div', [graph.constant('double', [1]), sum]);
    }
    case 'logistic':
      return softmax(paired(graph, scores));
    case 'hinge': {
      const isSecond = graph.apply('Greater', [scores, graph.constant('double', [0])]);
      return graph.cast(graph.join([graph.apply('Not', [isSecond]), isSecond]), 'double');
    }
    case 'softmax':
      return softmax(scores);
    case 'normalizedSigmoid':
      return softmax(negative(softplus(graph, negative(scores))));
    case 'modifiedHuber':
      return modifiedHuber(graph, scores, width);
  }
}

function typeOfLabels(classes: readonly Label[]): DataType {
  if (classes.every((label) => typeof label === 'boolean')) return 'bool';
  if (classes.every(Number.isSafeInteger)) return 'int64';
  return classes.every((label) => typeof label === 'number') ? 'double' : 'string';
}

/** A row has `width` scores. */
export function writeOutputs(graph: Graph, scores: string, width: number, answering: Answering): void {
  const { classes, link, scale, ranksScores } = answering;
  const values = link ? linked(graph, graph.calculate('Mul', scores, [scale]), width, link) : scores;
  if (!classes) {
    const vector = graph.apply('Squeeze', [values, graph.constant('int64', [1])]);
    graph.output(vector, { name: 'prediction', type: 'double' });
    return;
  }
  const type = typeOfLabels(classes);
  const labels = graph.constant(type, type === 'string' ? classes.map(String) : classes);
  let ranked = values;
  if (ranksScores) ranked = width < classes.length ? paired(graph, scores) : scores;
  const best = graph.apply('ArgMax', [ranked], { axis: 1, keepdims: 0 });
  graph.output(graph.apply('Gather', [labels, best]), { name: 'prediction', type });
  if (link) graph.output(values, { name: 'probabilities', type: 'double', cols: classes.length });
}
