import { describe, invalidData, typeNameOf } from '../core/errors.js';

type Chunk = string | Uint8Array;

/** As much of a web `ReadableStream` as is used. Safari's cannot be iterated. */
export interface WebStream {
  getReader(): {
    read(): Promise<{ done: boolean; value?: Chunk }>;
    cancel(): Promise<void>;
    releaseLock(): void;
  };
}

/** A web stream, a Node stream, or anything else that gives bytes or text to `for await`. */
export type ChunkStream = WebStream | AsyncIterable<Chunk>;

function isWebStream(stream: unknown): stream is WebStream {
  return typeof (stream as Partial<WebStream> | undefined)?.getReader === 'function';
}

export function isStream(stream: unknown): stream is ChunkStream {
  return (
    isWebStream(stream) || typeof (stream as AsyncIterable<Chunk> | undefined)?.[Symbol.asyncIterator] === 'function'
  );
}

function checked(chunk: unknown): Chunk {
  if (typeof chunk === 'string' || typeNameOf(chunk) === 'Uint8Array') return chunk as Chunk;
  throw invalidData(`The stream must give bytes or text; got ${describe(chunk)}.`);
}

const ignore = (): void => {};

/** Closes a stream that will not be read. */
export function release(stream: ChunkStream): void {
  const { cancel, destroy, on } = stream as {
    cancel?(): Promise<void>;
    destroy?(): void;
    on?(event: string, listener: () => void): void;
  };
  cancel?.call(stream).catch(ignore);
  // A file that is still being opened may yet fail, and an error that nothing hears ends the process.
  on?.call(stream, 'error', ignore);
  destroy?.call(stream);
}

/** If `take` throws, the stream is closed. An error of the stream's own is passed on as it is. */
export async function forEachChunk(stream: ChunkStream, take: (chunk: Chunk) => void): Promise<void> {
  if (!isWebStream(stream)) {
    for await (const chunk of stream) take(checked(chunk));
    return;
  }
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) take(checked(next.value));
  } catch (error) {
    // Not awaited, since one branch of a tee waits for the other.
    reader.cancel().catch(ignore);
    throw error;
  } finally {
    reader.releaseLock();
  }
}
