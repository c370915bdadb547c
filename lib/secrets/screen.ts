import { joinBytes, toBytes } from '../base/bytes.ts';
import { type Encoding, encodingOf, MARK_BYTES, withoutMark } from '../base/decode.ts';
import { charBoundary, skipChars } from '../base/utf8.ts';
import { Finder } from './finder.ts';
import { isHandle } from './handles.ts';
import { Masks } from './masks.ts';
import { openValueIn, PAIR_CHARS } from './pairs.ts';

/** A part of the input after screening. Blocks may end anywhere between characters. */
export interface ScreenedBlock {
  /** What the store gets: the source's own bytes, masks aside. */
  readonly bytes: Uint8Array;
  /** What the engine gets: `bytes` decoded, without a byte order mark, and with any handles that may be shown. */
  readonly text: string;
  /** The text before masking, with that mark. */
  readonly source: string;
  /** `bytes` decoded, where a handle makes that differ from `text`. */
  readonly stored?: string;
  /** It was not screened, so `bytes` and `text` are empty, and `source` may only be counted. */
  readonly isSkipped?: boolean;
}

/** Decodes a stream and masks the credentials in it. The outcome does not depend on how the stream is chunked. */
export interface Screen {
  push(chunk: Uint8Array): ScreenedBlock[];
  end(): ScreenedBlock[];
  /** Skips the rest of the input, all but its last `endBytes`. Those come with `end`, screened as usual. */
  skipToEnd(endBytes: number): void;
  /** How many secrets were masked, each time that one appeared. */
  readonly masks: number;
  /** How many of those are handles, which only the bytes hide. */
  readonly handles: number;
  /** Tells apart inputs that differ only in their secrets. It must be neither printed nor stored in the clear. */
  readonly secretsHash: string | undefined;
}

const LF = 0x0a;
/** The most that is held back of one line. A longer one is screened in parts. */
const BLOCK_BYTES = 1 << 16;
/** What a part sees of the rest of its line. A secret up to this long is masked whole wherever it starts. */
const AHEAD_BYTES = 1 << 14;
const BEHIND_BYTES = 256;
/** After a skip, this much is read and still not shown, in case it is the rest of a secret. A block may be held back. */
const LEAD_IN_BYTES = 2 * BLOCK_BYTES;

/** With `call`, a tool's name or a command, the text is a reply to whoever made that call, and keeps its handles. */
export function createScreen(masking: boolean, call?: string): Screen {
  return new DecodingScreen(new LineScreen(masking, call));
}

/** Screens UTF-16 as UTF-8, and hands on its own bytes. */
class DecodingScreen implements Screen {
  readonly #screen: Screen;
  /** The bytes that no block has yet: the first few of any input, and later only those of UTF-16. */
  #pending: Uint8Array = new Uint8Array();
  #encoding: Encoding | undefined;
  #decoder: InstanceType<typeof TextDecoder> | undefined;
  #isFirst = true;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  get masks(): number {
    return this.#screen.masks;
  }

  get handles(): number {
    return this.#screen.handles;
  }

  get secretsHash(): string | undefined {
    return this.#screen.secretsHash;
  }

  push(chunk: Uint8Array): ScreenedBlock[] {
    return this.#feed(chunk, false);
  }

  end(): ScreenedBlock[] {
    return this.#feed(new Uint8Array(), true);
  }

  skipToEnd(endBytes: number): void {
    this.#screen.skipToEnd(endBytes);
  }

  #feed(chunk: Uint8Array, isLast: boolean): ScreenedBlock[] {
    const pending = this.#pending.length > 0 ? joinBytes([this.#pending, chunk]) : chunk;
    this.#pending = pending;
    if (!this.#encoding && pending.length < MARK_BYTES && !isLast) return [];
    const unread = this.#encoding ? chunk : pending;
    this.#encoding ??= encodingOf(pending);
    if (this.#encoding === 'utf-8') this.#pending = new Uint8Array();
    else this.#decoder ??= new TextDecoder(this.#encoding, { ignoreBOM: true });

    const utf8 = this.#decoder ? toBytes(this.#decoder.decode(unread, { stream: !isLast })) : unread;
    const blocks = [...this.#screen.push(utf8), ...(isLast ? this.#screen.end() : [])];
    return blocks.map((block, at) => {
      const bytes = this.#decoder ? this.#takeUtf16(block, isLast && at === blocks.length - 1) : block.bytes;
      const text = this.#isFirst ? withoutMark(block.text) : block.text;
      this.#isFirst = false;
      return { ...block, bytes, text };
    });
  }

  /** Each unit of the text came from two bytes. Only a block with a mask in it is encoded anew. */
  #takeUtf16({ text: shown, stored: text = shown, source }: ScreenedBlock, isLast: boolean): Uint8Array {
    const own = this.#pending.subarray(0, isLast ? undefined : 2 * source.length);
    this.#pending = this.#pending.subarray(own.length);
    if (text === source) return own;
    const units = new DataView(new ArrayBuffer(2 * text.length));
    for (let at = 0; at < text.length; at += 1)
      units.setUint16(2 * at, text.charCodeAt(at), this.#encoding === 'utf-16le');
    return new Uint8Array(units.buffer);
  }
}

/** Ends each block at a line end, or at a place that depends only on the line, so that chunks make no difference. */
class LineScreen implements Screen {
  masks = 0;
  handles = 0;
  readonly #call: string | undefined;
  // A streaming decoder is several times slower, and blocks end between characters anyway.
  readonly #decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  readonly #finder: Finder | undefined;
  readonly #masks = new Masks();
  /** The unfinished line. */
  #held: Uint8Array[] = [];
  #heldBytes = 0;
  /** Whole lines before that one. They wait because they have a value whose name may follow. */
  #waiting: Uint8Array[] = [];
  /** How many more bytes to wait for, so that small chunks do not have the same lines searched again and again. */
  #awaitedBytes = 0;
  /** How many of the waiting or held bytes have left already, as the end of a part. */
  #sentBytes = 0;
  /** After `skipToEnd`: the newest chunks, which may turn out to be the end. */
  #end: { readonly chunks: Uint8Array[]; bytes: number; readonly wantedBytes: number } | undefined;
  #isSkipping = false;

  constructor(masking: boolean, call: string | undefined) {
    this.#call = call;
    this.#finder = masking ? new Finder() : undefined;
  }

  get secretsHash(): string | undefined {
    return this.#masks.hash;
  }

  push(chunk: Uint8Array): ScreenedBlock[] {
    const end = this.#end;
    if (!end) return this.#cut(chunk);
    end.chunks.push(chunk);
    end.bytes += chunk.length;
    const blocks: ScreenedBlock[] = [];
    for (let [oldest] = end.chunks; oldest && end.bytes - oldest.length >= end.wantedBytes; [oldest] = end.chunks) {
      end.chunks.shift();
      end.bytes -= oldest.length;
      this.#isSkipping = true;
      blocks.push(...this.#cut(oldest).map(skipped));
    }
    return blocks;
  }

  end(): ScreenedBlock[] {
    const rest = joinBytes(this.#end?.chunks ?? []);
    const leadIn = this.#isSkipping ? LEAD_IN_BYTES : 0;
    this.#isSkipping = false;
    const blocks = [...this.#cut(rest.subarray(0, leadIn)).map(skipped), ...this.#cut(rest.subarray(leadIn))];
    return this.#heldBytes + this.#waiting.length > 0 ? [...blocks, ...this.#takeLines(true)] : blocks;
  }

  skipToEnd(endBytes: number): void {
    if (this.#finder) this.#end ??= { chunks: [], bytes: 0, wantedBytes: endBytes + LEAD_IN_BYTES };
  }

  #cut(chunk: Uint8Array): ScreenedBlock[] {
    const blocks: ScreenedBlock[] = [];
    for (let at = 0; at < chunk.length; ) {
      const piece = chunk.subarray(at, at + BLOCK_BYTES - this.#heldBytes);
      // Only the line that two chunks share is copied.
      const lineEnd = (this.#heldBytes > 0 ? piece.indexOf(LF) : piece.lastIndexOf(LF)) + 1;
      const taken = lineEnd > 0 ? piece.subarray(0, lineEnd) : piece;
      at += taken.length;
      this.#held.push(taken);
      this.#heldBytes += taken.length;
      if (lineEnd > 0) blocks.push(...this.#takeLines(false));
      else if (this.#heldBytes === BLOCK_BYTES) blocks.push(this.#takePart());
    }
    return blocks;
  }

  #takeLines(isLast: boolean): ScreenedBlock[] {
    this.#waiting.push(...this.#held);
    this.#awaitedBytes -= this.#heldBytes;
    [this.#held, this.#heldBytes] = [[], 0];
    if (this.#awaitedBytes > 0 && !isLast) return [];

    const bytes = joinBytes(this.#waiting);
    const text = this.#decoder.decode(bytes);
    const open = isLast || this.#isSkipping || !this.#finder ? undefined : openValueIn(text);
    const until = open === undefined ? bytes.length : lineStartOf(bytes, text, open);
    [this.#waiting, this.#awaitedBytes] = open === undefined ? [[], 0] : [[bytes.subarray(until)], 2 * PAIR_CHARS];
    if (until === 0) return [];
    const { block } = this.#screen(bytes, text, this.#sentBytes, until);
    this.#sentBytes = 0;
    return [block];
  }

  #takePart(): ScreenedBlock {
    const held = joinBytes([...this.#waiting, ...this.#held]);
    // The last character may be unfinished.
    const bytes = held.subarray(0, charBoundary(held, held.length - 1));
    const until = charBoundary(bytes, held.length - AHEAD_BYTES);
    const { block, end } = this.#screen(bytes, this.#decoder.decode(bytes), this.#sentBytes, until);
    const kept = charBoundary(bytes, end - BEHIND_BYTES);
    [this.#held, this.#heldBytes, this.#sentBytes] = [[held.subarray(kept)], held.length - kept, end - kept];
    [this.#waiting, this.#awaitedBytes] = [[], 0];
    return block;
  }

  /** The block that starts at `from`, and ends at `until` or after a secret that lies across that place. */
  #screen(bytes: Uint8Array, text: string, from: number, until: number): { block: ScreenedBlock; end: number } {
    const first = from > 0 ? this.#decoder.decode(bytes.subarray(0, from)).length : 0;
    const limit = text.length - (until < bytes.length ? this.#decoder.decode(bytes.subarray(until)).length : 0);
    const finder = this.#isSkipping ? undefined : this.#finder;
    const { secrets = [], end: found = limit } = finder?.find(bytes, text, first, limit) ?? {};
    const edits = finder ? this.#masks.editsFor(text, [first, found], secrets) : [];
    const last = Math.max(found, edits.at(-1)?.end ?? 0);
    const source = text.slice(first, last);
    if (edits.length === 0 && last === limit) {
      return { block: { bytes: bytes.subarray(from, until), text: source, source }, end: until };
    }

    // The bytes between masks are copied, as encoding the text again would change those that are not UTF-8.
    let [chars, offset] = [first, from];
    const takeUpTo = (index: number): Uint8Array => {
      const start = offset;
      offset = text.length === bytes.length ? index : skipChars(bytes, offset, index - chars);
      chars = index;
      return bytes.subarray(start, offset);
    };
    const [parts, shown]: [Uint8Array[], Uint8Array[]] = [[], []];
    const earlierHandles = this.handles;
    for (const { start, end, secret, ...edit } of edits) {
      const [before, value, mask] = [takeUpTo(start), takeUpTo(end), toBytes(edit.mask)];
      const isShown = secret !== undefined && this.#call !== undefined && isHandle(text, secret, this.#call);
      parts.push(before, mask);
      shown.push(before, isShown ? value : mask);
      this.handles += Number(isShown);
      if (secret && !secret.isContinuation) this.masks += 1;
    }
    const rest = takeUpTo(last);
    const masked = joinBytes([...parts, rest]);
    const stored = this.#decoder.decode(masked);
    const forCaller = this.handles > earlierHandles ? this.#decoder.decode(joinBytes([...shown, rest])) : stored;
    return { block: { bytes: masked, text: forCaller, stored, source }, end: offset };
  }
}

/** Where in `bytes` the line starts that holds the character at `index` of their text. */
function lineStartOf(bytes: Uint8Array, text: string, index: number): number {
  let end = bytes.length - 1;
  for (let at = text.indexOf('\n', index); at >= 0; at = text.indexOf('\n', at + 1))
    end = end > 0 ? bytes.lastIndexOf(LF, end - 1) : -1;
  return end + 1;
}

function skipped({ source }: ScreenedBlock): ScreenedBlock {
  return { bytes: new Uint8Array(), text: '', source, isSkipped: true };
}
