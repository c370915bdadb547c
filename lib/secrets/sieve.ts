import { joinBytes } from '../base/bytes.ts';

/** Every line with a secret that a rule finds holds one of these, in either case, and a further character. */
const PIECES = [
  'akia asia ey-1 sk- _v1_ dckr ghp_ gho_ ghu_ ghs_ ghr_ b_pa glpa glpt glrt gldt aiza ya29 gocs gsk_ hf_ eyj npm_',
  'i-ag sg. shpa shpc shpp shps xox xapp es/t k_li k_te whse hvs. hvb.',
  // `pass` alone fills test logs, so it counts only after the words that make it a password.
  'assw ssph _pas .pas -pas bpas epas hpas lpas npas ppas rpas spas tpas ypas',
  'pwd cret oken key auth bear :// :\\/ curl',
];

const LF = 0x0a;
const TABLE_BITS = 15;
/** Masks for four bytes and for three. Dropping one bit of each ignores case. */
const FOUR = 0x5f5f5f5f;
const THREE = 0x5f5f5f;
const SCATTER = 0x9e3779b1 | 0;

const slotOf = (word: number): number => Math.imul(word & THREE, SCATTER) >>> (32 - TABLE_BITS);

/**
 * Picks out the few lines that may hold a secret, looking at every second byte once however many rules there are. Once
 * its loop has been compiled it is faster than the groups' cues together; until then it is much slower.
 */
export class Sieve {
  /** The first and the last three bytes of each piece: one of them starts at an even distance. */
  readonly #trigrams = new Uint8Array(1 << TABLE_BITS);
  readonly #pieces = new Set<number>();

  constructor() {
    for (const piece of PIECES.join(' ').split(' ')) {
      const word = [3, 2, 1, 0].reduce((bytes, at) => (bytes << 8) | piece.charCodeAt(at), 0) & FOUR;
      this.#pieces.add(word);
      this.#trigrams[slotOf(word)] = 1;
      // Any byte may follow a piece of three.
      const endings = piece.length > 3 ? 1 : 0x60;
      for (let last = 0; last < endings; last += 1) this.#trigrams[slotOf((word >> 8) | (last << 16))] = 1;
    }
  }

  linesOf(bytes: Uint8Array): Uint8Array {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const lines: Uint8Array[] = [];
    for (let at = this.#next(view, 0); at >= 0; ) {
      const end = bytes.indexOf(LF, at) + 1 || bytes.length;
      lines.push(bytes.subarray(bytes.lastIndexOf(LF, at) + 1, end));
      at = this.#next(view, end);
    }
    return joinBytes(lines);
  }

  /** The first or second byte of the next piece, or -1. */
  #next(view: DataView, from: number): number {
    const trigrams = this.#trigrams;
    for (let at = from, last = view.byteLength - 4; at <= last; at += 2) {
      const word = view.getInt32(at, true);
      if (trigrams[slotOf(word)] === 0) continue;
      if (this.#isPiece(word) || (at > 0 && this.#isPiece(view.getInt32(at - 1, true)))) return at;
    }
    return -1;
  }

  #isPiece(word: number): boolean {
    return this.#pieces.has(word & FOUR) || this.#pieces.has(word & THREE);
  }
}
