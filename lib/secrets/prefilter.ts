import { joinBytes } from '../base/bytes.ts';

const LF = 0x0a;
const TABLE_BITS = 15;
/** Masks for four bytes and for three. Dropping one bit of each ignores case. */
const FOUR = 0x5f5f5f5f;
const THREE = 0x5f5f5f;
const HASH_FACTOR = 0x9e3779b1 | 0;

const slotOf = (word: number): number => Math.imul(word & THREE, HASH_FACTOR) >>> (32 - TABLE_BITS);

/** Characters from the most to the least common in logs and code. Any other counts as rarer than these. */
const BY_FREQUENCY = ' etasironlcdp_um.h-fgbvywkxjqz';

/** The four characters of a keyword, or all three, that other text is least likely to have. */
function rarestPiece(keyword: string): string {
  const rank = (char: string): number => (BY_FREQUENCY + char).indexOf(char);
  const rarity = (piece: string): number => [...piece.toLowerCase()].reduce((sum, char) => sum + rank(char), 0);
  const pieces = Array.from({ length: Math.max(1, keyword.length - 3) }, (_, at) => keyword.slice(at, at + 4));
  return pieces.reduce((best, piece) => (rarity(piece) > rarity(best) ? piece : best));
}

/**
 * Picks out, for each list of keywords, the few lines that may hold one, and looks at every second byte only once. Once
 * its loop has been compiled it is faster than the groups' searches together; until then it is much slower.
 */
export class Prefilter {
  /** The first and the last three bytes of each piece: one of them starts at an even distance. */
  readonly #trigrams = new Uint8Array(1 << TABLE_BITS);
  /** For each piece, one bit for every list that has it. */
  readonly #pieces = new Map<number, number>();
  readonly #listCount: number;

  constructor(lists: readonly (readonly string[])[]) {
    this.#listCount = lists.length;
    for (const [list, keywords] of lists.entries()) {
      for (const keyword of keywords) this.#add(rarestPiece(keyword), list);
    }
  }

  linesOf(bytes: Uint8Array): Uint8Array[] {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const picked = Array.from({ length: this.#listCount }, (): Uint8Array[] => []);
    for (let at = this.#next(view, 0); at >= 0; ) {
      const end = bytes.indexOf(LF, at) + 1 || bytes.length;
      const line = bytes.subarray(bytes.lastIndexOf(LF, at) + 1, end);
      let lists = 0;
      for (; at >= 0 && at < end; at = this.#next(view, at + 2)) lists |= this.#listsAt(view, at);
      for (let list = 0; lists >> list !== 0; list += 1) if ((lists >> list) & 1) picked[list]?.push(line);
    }
    return picked.map(joinBytes);
  }

  #add(piece: string, list: number): void {
    const word = [3, 2, 1, 0].reduce((bytes, at) => (bytes << 8) | piece.charCodeAt(at), 0) & FOUR;
    this.#pieces.set(word, (this.#pieces.get(word) ?? 0) | (1 << list));
    this.#trigrams[slotOf(word)] = 1;
    // Any byte may follow a piece of three.
    const endings = piece.length > 3 ? 1 : 0x60;
    for (let last = 0; last < endings; last += 1) this.#trigrams[slotOf((word >> 8) | (last << 16))] = 1;
  }

  /** The first or second byte of the next piece, or -1. */
  #next(view: DataView, from: number): number {
    const trigrams = this.#trigrams;
    for (let at = from, last = view.byteLength - 4; at <= last; at += 2) {
      if (trigrams[slotOf(view.getInt32(at, true))] !== 0 && this.#listsAt(view, at) !== 0) return at;
    }
    return -1;
  }

  /** The lists with a piece that starts at this byte or the one before. */
  #listsAt(view: DataView, at: number): number {
    return this.#listsOf(view.getInt32(at, true)) | (at > 0 ? this.#listsOf(view.getInt32(at - 1, true)) : 0);
  }

  #listsOf(word: number): number {
    return (this.#pieces.get(word & FOUR) ?? 0) | (this.#pieces.get(word & THREE) ?? 0);
  }
}
