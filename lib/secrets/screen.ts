import { joinBytes } from '../base/bytes.ts';
import { charBoundary } from '../base/utf8.ts';
import { Masker } from './masker.ts';

/** A stretch of the input after screening. Blocks may end anywhere between characters. */
export interface Block {
  /** What the store gets: the source's own bytes, masks aside. */
  readonly bytes: Uint8Array;
  /** What the reducers get: `bytes` decoded, a byte order mark included. */
  readonly text: string;
  /** How many characters the stretch had before masking. */
  readonly sourceChars: number;
}

/** Decodes a stream and masks the credentials in it. The outcome does not depend on how the stream is chunked. */
export interface Screen {
  push(chunk: Uint8Array): Block[];
  end(): Block[];
  readonly masks: number;
}

const LF = 0x0a;
/** The largest block, and so the most that is held back. A longer line is screened in parts. */
const BLOCK_BYTES = 1 << 16;
/** What a part sees of the rest of its line. A secret up to this long is masked whole wherever it starts. */
const AHEAD_BYTES = 1 << 14;
const BEHIND_BYTES = 256;

export function createScreen(masking: boolean): Screen {
  return new LineScreen(masking);
}

/** Ends each block at a line end, or at a place that depends only on the line, so that chunks make no difference. */
class LineScreen implements Screen {
  // A streaming decoder is several times slower, and blocks end between characters anyway.
  readonly #decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  readonly #masker: Masker | undefined;
  /** The unfinished line. */
  #held: Uint8Array[] = [];
  #heldBytes = 0;
  /** How many of the held bytes have left already, as the end of a part. */
  #sentBytes = 0;

  constructor(masking: boolean) {
    this.#masker = masking ? new Masker((bytes) => this.#decoder.decode(bytes)) : undefined;
  }

  get masks(): number {
    return this.#masker?.masks ?? 0;
  }

  push(chunk: Uint8Array): Block[] {
    const blocks: Block[] = [];
    for (let at = 0; at < chunk.length; ) {
      const piece = chunk.subarray(at, at + BLOCK_BYTES - this.#heldBytes);
      // Only the line that two chunks share is copied.
      const lineEnd = (this.#heldBytes > 0 ? piece.indexOf(LF) : piece.lastIndexOf(LF)) + 1;
      const taken = lineEnd > 0 ? piece.subarray(0, lineEnd) : piece;
      at += taken.length;
      this.#held.push(taken);
      this.#heldBytes += taken.length;
      if (lineEnd > 0) blocks.push(this.#takeLines());
      else if (this.#heldBytes === BLOCK_BYTES) blocks.push(this.#takePart());
    }
    return blocks;
  }

  end(): Block[] {
    return this.#heldBytes > 0 ? [this.#takeLines()] : [];
  }

  #takeLines(): Block {
    const bytes = joinBytes(this.#held);
    const from = this.#sentBytes;
    const masked = from > 0 ? this.#masker?.maskPart(bytes, from, bytes.length).masked : this.#masker?.maskLines(bytes);
    [this.#held, this.#heldBytes, this.#sentBytes] = [[], 0, 0];
    return this.#block(bytes.subarray(from), masked);
  }

  #takePart(): Block {
    const held = joinBytes(this.#held);
    // The last character may be unfinished.
    const bytes = held.subarray(0, charBoundary(held, held.length - 1));
    const from = this.#sentBytes;
    const until = charBoundary(bytes, BLOCK_BYTES - AHEAD_BYTES);
    const { masked, end = until } = this.#masker?.maskPart(bytes, from, until) ?? {};
    const kept = charBoundary(bytes, end - BEHIND_BYTES);
    [this.#held, this.#heldBytes, this.#sentBytes] = [[held.subarray(kept)], held.length - kept, end - kept];
    return this.#block(bytes.subarray(from, end), masked);
  }

  #block(source: Uint8Array, masked: Uint8Array = source): Block {
    const text = this.#decoder.decode(masked);
    const isSame = masked.buffer === source.buffer;
    return { bytes: masked, text, sourceChars: isSame ? text.length : this.#decoder.decode(source).length };
  }
}
