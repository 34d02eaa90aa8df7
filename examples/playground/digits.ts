import { KNeighborsClassifier } from 'lanewise';
import type { Pool } from 'lanewise/parallel';
import { imageOf, Pad, SIDE } from './pad.js';
import { byId, element, milliseconds } from './page.js';

const PIXELS = SIDE * SIDE;
const SHOWN = 10;

interface Digits {
  readonly pixels: Uint8Array;
  readonly labels: Uint8Array;
}

/** The file has every digit's pixels, and then every digit's label. */
async function fetchDigits(name: string): Promise<Digits> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be loaded (${response.status}).`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const end = (bytes.length / (PIXELS + 1)) * PIXELS;
  return { pixels: bytes.subarray(0, end), labels: bytes.subarray(end) };
}

function pixelsOf({ pixels }: Digits, index: number): Uint8Array {
  return pixels.subarray(index * PIXELS, (index + 1) * PIXELS);
}

function thumbnail(digits: Digits, index: number): HTMLElement {
  const canvas = element('canvas', { width: SIDE, height: SIDE, ariaHidden: 'true' });
  canvas.getContext('2d')?.putImageData(imageOf(pixelsOf(digits, index)), 0, 0);
  return element('li', {}, canvas, String(digits.labels[index]));
}

export async function startDigits(pool: Pool): Promise<void> {
  const [train, test] = await Promise.all(['mnist-train.bin', 'mnist-test.bin'].map(fetchDigits));
  const X = { data: train.pixels, rows: train.labels.length, cols: PIXELS };
  const model = await pool.fit(new KNeighborsClassifier({ nNeighbors: SHOWN, weights: 'distance' }), X, train.labels);
  const among = `among ${model.size.toLocaleString('en-US')} digits`;
  // The first search builds the index, which is no part of the time shown.
  model.search(pixelsOf(test, 0));

  let isDue = false;
  const pad = new Pad(byId('pad'), () => {
    if (!isDue) requestAnimationFrame(show);
    isDue = true;
  });

  function show(): void {
    isDue = false;
    const digit = pad.digit();
    const start = performance.now();
    const neighbors = digit ? model.search(digit) : [];
    const time = milliseconds(performance.now() - start);
    byId('verdict').textContent = digit
      ? `It looks like ${model.predictOne(digit)}. Finding the nearest ${SHOWN} ${among} took ${time}.`
      : `Ready to search ${among}.`;
    byId('neighbors').replaceChildren(...neighbors.map(({ id }) => thumbnail(train, id)));
  }

  let tried = 0;
  byId('clear').onclick = () => pad.reset();
  byId('sample').onclick = () => pad.reset(pixelsOf(test, tried++ % test.labels.length));
  show();
}
