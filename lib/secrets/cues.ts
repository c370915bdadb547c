// Patterns cost several milliseconds a megabyte each. This filter looks at every second byte once, however many cues
// there are, and leaves the patterns about one line in a hundred.

const TABLE_BITS = 15;
/** Masks for four bytes and for three. Dropping one bit of each ignores case. */
const FOUR = 0x5f5f5f5f;
const THREE = 0x5f5f5f;
const SCATTER = 0x9e3779b1 | 0;
const SHIFT = 32 - TABLE_BITS;

const slotOf = (word: number): number => Math.imul(word & THREE, SCATTER) >>> SHIFT;

/** Finds where any of many short texts may be. */
export class Cues {
  /** The first and the last three bytes of each cue: one of them starts at an even distance. */
  readonly #trigrams = new Uint8Array(1 << TABLE_BITS);
  readonly #owners = new Map<number, number>();

  /** Each list of cues is known by a bit, from the lowest. */
  constructor(lists: readonly (readonly string[])[]) {
    lists.forEach((cues, index) => {
      for (const cue of cues) this.#add(cue, 1 << index);
    });
  }

  #add(cue: string, bit: number): void {
    const word =
      (cue.charCodeAt(0) | (cue.charCodeAt(1) << 8) | (cue.charCodeAt(2) << 16) | (cue.charCodeAt(3) << 24)) & FOUR;
    this.#owners.set(word, (this.#owners.get(word) ?? 0) | bit);
    this.#trigrams[slotOf(word)] = 1;
    this.#trigrams[slotOf(word >> 8)] = 1;
    if (cue.length > 3) return;
    // Any byte may follow a cue of three.
    for (let low = 0; low < 0x20; low += 1) {
      this.#trigrams[slotOf((word >> 8) | (low << 16))] = 1;
      this.#trigrams[slotOf((word >> 8) | ((low | 0x40) << 16))] = 1;
    }
  }

  /** The next place from `from` that may be a cue's first or second byte, or -1. A cue that ends the text is missed. */
  next(view: DataView, from: number): number {
    const trigrams = this.#trigrams;
    for (let at = from, last = view.byteLength - 4; at <= last; at += 2) {
      // `slotOf`, written out: a short input is over before the compiler would inline it.
      if (trigrams[Math.imul(view.getInt32(at, true) & THREE, SCATTER) >>> SHIFT] === 1) return at;
    }
    return -1;
  }

  /** The bits of the lists that have a cue at a place which `next` gave. */
  ownersAt(view: DataView, at: number): number {
    return this.#ownersOf(view.getInt32(at, true)) | (at > 0 ? this.#ownersOf(view.getInt32(at - 1, true)) : 0);
  }

  #ownersOf(word: number): number {
    return (this.#owners.get(word & FOUR) ?? 0) | (this.#owners.get(word & THREE) ?? 0);
  }
}
