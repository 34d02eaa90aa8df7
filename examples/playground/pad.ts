// A canvas that takes strokes from a pointer or the keyboard, and gives them in the form of an MNIST digit.

export const SIDE = 28;
/** MNIST's digits fit a square of this side, and are centred by mass. */
const DIGIT_SIDE = 20;
const KEY_STEP = 14;
const ARROWS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function blank(side: number): OffscreenCanvasRenderingContext2D {
  return new OffscreenCanvas(side, side).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
}

function inkOf(context: OffscreenCanvasRenderingContext2D): Uint8ClampedArray {
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height).data.filter((_, i) => i % 4 === 3);
}

export function imageOf(pixels: ArrayLike<number>): ImageData {
  return new ImageData(
    new Uint8ClampedArray(4 * SIDE * SIDE).map((_, i) => (i % 4 === 3 ? pixels[i >> 2] : 0)),
    SIDE,
  );
}

export class Pad {
  private readonly canvas: HTMLCanvasElement;
  private readonly onChange: () => void;
  /** The strokes, without the keyboard's cursor. */
  private readonly ink: OffscreenCanvasRenderingContext2D;
  private pen: readonly [number, number];
  private isDown = false;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.canvas = canvas;
    this.onChange = onChange;
    this.ink = Object.assign(blank(canvas.width), { lineWidth: 22, lineCap: 'round' as const });
    this.pen = [canvas.width / 2, canvas.width / 4];
    const place = ({ offsetX, offsetY }: PointerEvent): [number, number] => [
      (offsetX * canvas.width) / canvas.clientWidth,
      (offsetY * canvas.height) / canvas.clientHeight,
    ];
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pen = place(event);
      this.isDown = true;
      this.moveTo(this.pen);
    };
    canvas.onpointermove = (event) => event.buttons > 0 && this.moveTo(place(event));
    canvas.onlostpointercapture = () => {
      this.isDown = false;
    };
    canvas.onkeydown = (event) => this.press(event);
    canvas.onfocus = canvas.onblur = () => this.paint();
  }

  /** Shows a digit, or nothing. */
  reset(pixels?: ArrayLike<number>): void {
    const { width } = this.canvas;
    const small = blank(SIDE);
    if (pixels) small.putImageData(imageOf(pixels), 0, 0);
    this.ink.clearRect(0, 0, width, width);
    this.ink.drawImage(small.canvas, 0, 0, width, width);
    this.isDown = false;
    this.paint();
    this.onChange();
  }

  /** Nothing if the pad is empty. */
  digit(): Uint8ClampedArray | undefined {
    const { width } = this.canvas;
    const ink = inkOf(this.ink);
    let [left, right, top, bottom, mass, sumX, sumY] = [width, 0, width, 0, 0, 0, 0];
    for (let i = 0; i < ink.length; i++) {
      if (ink[i] < 64) continue;
      const [x, y] = [i % width, Math.floor(i / width)];
      [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), Math.max(bottom, y)];
      [mass, sumX, sumY] = [mass + ink[i], sumX + ink[i] * x, sumY + ink[i] * y];
    }
    if (mass === 0) return undefined;
    const scale = DIGIT_SIDE / (1 + Math.max(right - left, bottom - top));
    const small = Object.assign(blank(SIDE), { imageSmoothingQuality: 'high' as const });
    // MNIST's centre is the middle of pixel 14, counted from 0.
    const [x, y] = [sumX, sumY].map((sum) => (SIDE + 1) / 2 - (scale * sum) / mass);
    small.drawImage(this.ink.canvas, x, y, scale * width, scale * width);
    return inkOf(small);
  }

  private press(event: KeyboardEvent): void {
    const step = event.key === ' ' ? [0, 0] : ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    if (event.key === ' ') this.isDown = !this.isDown;
    const [x, y] = this.pen.map((value, axis) =>
      Math.min(Math.max(value + KEY_STEP * step[axis], 0), this.canvas.width),
    );
    this.moveTo([x, y]);
  }

  private moveTo(point: readonly [number, number]): void {
    if (this.isDown) {
      this.ink.beginPath();
      this.ink.moveTo(...this.pen);
      this.ink.lineTo(point[0] + 0.01, point[1]);
      this.ink.stroke();
      this.onChange();
    }
    this.pen = point;
    this.paint();
  }

  private paint(): void {
    const context = this.canvas.getContext('2d') as CanvasRenderingContext2D;
    context.reset();
    context.drawImage(this.ink.canvas, 0, 0);
    if (!this.canvas.matches(':focus-visible')) return;
    context.fillStyle = this.isDown ? '#dd6b20' : '#2b6cb0';
    context.arc(...this.pen, 6, 0, 2 * Math.PI);
    context.fill();
  }
}
