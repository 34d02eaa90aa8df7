import type { Progress } from '../core/types.js';
import type { Parcel, Parcels } from './parcels.js';
import type { Scheduler } from './scheduler.js';
import type { ResultOf, Task, TaskType } from './tasks.js';

/** One call of the pool. It ends at its first failure, and its tasks with it. */
export class Job {
  readonly parcels: Parcels;
  /** Rejects when the job fails. */
  readonly failure: Promise<never>;
  private readonly scheduler: Scheduler;
  private readonly onProgress: ((progress: Progress) => void) | undefined;
  private readonly ending = new AbortController();
  /** Each with the number of its changes when the job took it. */
  private readonly used = new Map<number, readonly [Parcel, number]>();
  private reject: (reason: unknown) => void = () => undefined;

  constructor(scheduler: Scheduler, parcels: Parcels, onProgress: ((progress: Progress) => void) | undefined) {
    this.scheduler = scheduler;
    this.parcels = parcels;
    this.onProgress = onProgress;
    this.failure = new Promise((_, reject) => {
      this.reject = reject;
    });
  }

  get workers(): number {
    return this.scheduler.size;
  }

  /** Keeps a parcel until the job ends, and gives the number by which tasks name it. */
  use(parcel: Parcel): number {
    if (!this.used.has(parcel.id) && !this.ending.signal.aborted) {
      parcel.users++;
      this.used.set(parcel.id, [parcel, parcel.changes.length]);
    }
    return parcel.id;
  }

  /** It never settles if the job fails first. */
  run<Type extends TaskType>(
    task: Task<Type> & { type: Type },
    onProgress?: (progress: Progress) => void,
  ): Promise<ResultOf<Type>> {
    const given = task as Task;
    const ids = 'model' in given ? [given.model] : [given.rows, given.training];
    return new Promise((resolve) => {
      if (this.ending.signal.aborted) return;
      this.scheduler.submit({
        task: given,
        parcels: ids.map((id) => this.used.get(id) as readonly [Parcel, number]),
        signal: this.ending.signal,
        onProgress: this.onProgress && onProgress,
        resolve,
        reject: (error) => this.fail(error),
      });
    });
  }

  /** A callback that throws fails the job. */
  readonly report = (progress: Progress): void => {
    try {
      if (!this.ending.signal.aborted) this.onProgress?.(progress);
    } catch (error) {
      this.fail(error);
    }
  };

  fail(reason: unknown): void {
    this.reject(reason);
    this.end();
  }

  end(): void {
    if (this.ending.signal.aborted) return;
    this.ending.abort(null);
    this.scheduler.dropUnwanted();
    for (const [parcel] of this.used.values()) this.parcels.release(parcel);
  }
}

/** `count` things in `parts` ranges of about the same size. */
export function rangesOf(count: number, parts: number): (readonly [number, number])[] {
  const length = Math.max(1, Math.min(count, Math.ceil(parts)));
  return Array.from({ length }, (_, i) => [Math.floor((i * count) / length), Math.floor(((i + 1) * count) / length)]);
}

/** Runs `work` on each part at once, and gives the results in the order of the parts, whatever order they end in. */
export function inParts<Part, Result>(
  parts: readonly Part[],
  work: (part: Part) => Promise<Result>,
  onDone: (part: Part) => void,
): Promise<Result[]> {
  return Promise.all(
    parts.map(async (part) => {
      const result = await work(part);
      onDone(part);
      return result;
    }),
  );
}
