import { joinBytes, toBytes } from '../base/bytes.ts';
import { charBoundary, skipChars } from '../base/utf8.ts';
import { Finder } from './finder.ts';
import { MASK } from './rule.ts';

/** A part of the input after screening. Blocks may end anywhere between characters. */
export interface Block {
  /** What the store gets: the source's own bytes, masks aside. */
  readonly bytes: Uint8Array;
  /** What the reducers get: `bytes` decoded, a byte order mark included. */
  readonly text: string;
  /** How many characters the block had before masking. */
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
  masks = 0;
  // A streaming decoder is several times slower, and blocks end between characters anyway.
  readonly #decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  readonly #finder: Finder | undefined;
  /** The unfinished line. */
  #held: Uint8Array[] = [];
  #heldBytes = 0;
  /** How many of the held bytes have left already, as the end of a part. */
  #sentBytes = 0;

  constructor(masking: boolean) {
    this.#finder = masking ? new Finder() : undefined;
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
    const { block } = this.#screen(bytes, this.#sentBytes, bytes.length);
    [this.#held, this.#heldBytes, this.#sentBytes] = [[], 0, 0];
    return block;
  }

  #takePart(): Block {
    const held = joinBytes(this.#held);
    // The last character may be unfinished.
    const bytes = held.subarray(0, charBoundary(held, held.length - 1));
    const { block, end } = this.#screen(bytes, this.#sentBytes, charBoundary(bytes, BLOCK_BYTES - AHEAD_BYTES));
    const kept = charBoundary(bytes, end - BEHIND_BYTES);
    [this.#held, this.#heldBytes, this.#sentBytes] = [[held.subarray(kept)], held.length - kept, end - kept];
    return block;
  }

  /** The block that starts at `from`, and ends at `until` or after a secret that lies across that place. */
  #screen(bytes: Uint8Array, from: number, until: number): { block: Block; end: number } {
    const text = this.#decoder.decode(bytes);
    const first = from > 0 ? this.#decoder.decode(bytes.subarray(0, from)).length : 0;
    const limit = text.length - (until < bytes.length ? this.#decoder.decode(bytes.subarray(until)).length : 0);
    const { secrets = [], end: last = limit } = this.#finder?.find(bytes, text, first, limit) ?? {};
    const sourceChars = last - first;
    if (secrets.length === 0 && last === limit) {
      return { block: { bytes: bytes.subarray(from, until), text: text.slice(first, last), sourceChars }, end: until };
    }

    // The bytes between masks are copied, as encoding the text again would change those that are not UTF-8.
    let [chars, offset] = [first, from];
    const takeUpTo = (index: number): Uint8Array => {
      const start = offset;
      offset = text.length === bytes.length ? index : skipChars(bytes, offset, index - chars);
      chars = index;
      return bytes.subarray(start, offset);
    };
    const parts: Uint8Array[] = [];
    const mask = toBytes(MASK);
    for (const { start, end, quote, isContinuation } of secrets) {
      parts.push(takeUpTo(start), quote ? toBytes(quote + MASK + quote) : mask);
      takeUpTo(end);
      if (!isContinuation) this.masks += 1;
    }
    const masked = joinBytes([...parts, takeUpTo(last)]);
    return { block: { bytes: masked, text: this.#decoder.decode(masked), sourceChars }, end: offset };
  }
}
