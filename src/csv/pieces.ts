import { invalidOption } from '../core/errors.js';

/** Small enough for a piece's cells to die young, which costs the garbage collector nothing. */
const PIECE = 2 ** 14;

export function decoderFor(encoding: string | undefined): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding);
  } catch {
    throw invalidOption(
      `The option encoding (--encoding) is ${JSON.stringify(encoding)}, which TextDecoder does not know. Try "utf-8", "windows-1252" or "utf-16le".`,
    );
  }
}

/**
 * Turns chunks of bytes or text into pieces of text whose lines end in \n. The pieces are cut at fixed places, so nothing
 * that follows can depend on how the chunks were.
 */
export class PieceCutter {
  private readonly decoder: InstanceType<typeof TextDecoder>;
  private readonly take: (piece: string) => void;
  private rest = '';
  private endedInReturn = false;

  constructor(encoding: string | undefined, take: (piece: string) => void) {
    this.decoder = decoderFor(encoding);
    this.take = take;
  }

  write(chunk: string | Uint8Array): void {
    for (let at = 0; at < chunk.length; at += PIECE) {
      this.rest +=
        typeof chunk === 'string'
          ? chunk.slice(at, at + PIECE)
          : this.decoder.decode(chunk.subarray(at, at + PIECE), { stream: true });
      while (this.rest.length >= PIECE) this.cut();
    }
  }

  end(): void {
    this.rest += this.decoder.decode();
    while (this.rest !== '') this.cut();
  }

  private cut(): void {
    const piece = this.rest.slice(this.endedInReturn && this.rest[0] === '\n' ? 1 : 0, PIECE);
    this.rest = this.rest.slice(PIECE);
    this.endedInReturn = piece.endsWith('\r');
    this.take(piece.includes('\r') ? piece.replace(/\r\n?/g, '\n') : piece);
  }
}
