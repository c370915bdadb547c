import type { RuleGroup } from './rule.ts';

const TABLE_BITS = 15;
/** A block has up to 32 stretches, one for each bit of a number. */
const STRETCH_BITS = 5;
/** Dropping one bit of a byte ignores its case. */
const CASELESS = 0x5f;
const HASH_FACTOR = 0x9e3779b1 | 0;

/** Where the table has the first three bytes of a little-endian word, in either case. */
const slotOf = (word: number): number => Math.imul(word & 0x5f5f5f, HASH_FACTOR) >>> (32 - TABLE_BITS);

/** Characters from the most to the least common in logs and code. Any other counts as rarer than these. */
const BY_FREQUENCY = ' etasironlcdp_um.h-fgbvywkxjqz';
const rankOf = (char: string): number => BY_FREQUENCY.indexOf(char) + 1 || BY_FREQUENCY.length + 1;

/** Where a keyword has the four characters that other text is least likely to have. */
function rarestPlace(keyword: string): number {
  const ranks = [...keyword.toLowerCase()].map(rankOf);
  const sums = ranks.slice(3).map((rank, at) => rank + (ranks[at] ?? 0) + (ranks[at + 1] ?? 0) + (ranks[at + 2] ?? 0));
  return Math.max(0, sums.indexOf(Math.max(...sums)));
}

/** A keyword that may start `offset` bytes before the place that led to it. */
interface Candidate {
  readonly keyword: string;
  readonly offset: number;
  /** The bits of each byte that must agree. */
  readonly bits: number;
  readonly group: number;
  /** Another candidate in the same slot. */
  readonly next: Candidate | undefined;
}

/**
 * Finds the keywords of all groups in one pass that looks at every second byte. Once its loop has been compiled it is
 * several times faster than the groups' searches together; until then it is much slower.
 */
export class Prefilter {
  readonly #groupCount: number;
  /** Indexes into `#candidates`, for two neighbouring runs of three bytes in each keyword: one is at an even place. */
  readonly #table = new Uint16Array(1 << TABLE_BITS);
  readonly #candidates: (Candidate | undefined)[] = [undefined];

  constructor(groups: readonly RuleGroup[]) {
    this.#groupCount = groups.length;
    groups.forEach(({ keywords = [], search }, group) => {
      for (const keyword of keywords) {
        const place = rarestPlace(keyword);
        const bits = search.ignoreCase ? CASELESS : 0xff;
        this.#add(keyword, place, bits, group);
        this.#add(keyword, place + 1, bits, group);
      }
    });
  }

  /** For each group, where the stretches of `bytes` start that reach into one of its keywords, and their length. */
  stretches(bytes: Uint8Array): { starts: number[][]; length: number } {
    const shift = Math.max(0, 32 - Math.clz32(bytes.length - 1) - STRETCH_BITS);
    const found = new Int32Array(this.#groupCount);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    scan(view, bytes.length, this.#table, this.#candidates, shift, found);
    return { starts: Array.from(found, (bits) => placesOf(bits, shift)), length: 1 << shift };
  }

  #add(keyword: string, offset: number, bits: number, group: number): void {
    const start = keyword.charCodeAt(offset) | (keyword.charCodeAt(offset + 1) << 8);
    const third = keyword.charCodeAt(offset + 2);
    // Any byte may follow a keyword of three.
    const isAny = Number.isNaN(third);
    for (let last = isAny ? 0 : third; last <= (isAny ? CASELESS : third); last += 1) {
      if (isAny && (last & CASELESS) !== last) continue;
      const slot = slotOf(start | (last << 16));
      const next = this.#candidates[this.#table[slot] ?? 0];
      this.#table[slot] = this.#candidates.push({ keyword, offset, bits, group, next }) - 1;
    }
  }
}

/**
 * Sets in `found`, for each group, the bit of each stretch that has a keyword. Compiling this takes as long as running
 * it on megabytes. So it stays plain, and reads nothing before its loop, which would make V8 compile it again.
 */
function scan(
  view: DataView,
  length: number,
  table: Uint16Array,
  candidates: readonly (Candidate | undefined)[],
  shift: number,
  found: Int32Array,
): void {
  for (let at = 0; at + 4 <= length; at += 2) {
    // Two places at a time is a third faster.
    while (at + 8 <= length && (indexAt(table, view, at) | indexAt(table, view, at + 2)) === 0) at += 4;
    for (let each = candidates[indexAt(table, view, at)]; each !== undefined; each = each.next) {
      const { keyword, bits, group } = each;
      const start = at - each.offset;
      const most = Math.min(keyword.length, length - start);
      let same = 0;
      while (start >= 0 && same < most && ((view.getUint8(start + same) ^ keyword.charCodeAt(same)) & bits) === 0)
        same += 1;
      found[group] = (found[group] as number) | (Number(same === keyword.length) << (at >> shift));
    }
  }
}

function indexAt(table: Uint16Array, view: DataView, at: number): number {
  return table[slotOf(view.getInt32(at, true))] as number;
}

function placesOf(bits: number, shift: number): number[] {
  const places: number[] = [];
  for (let rest = bits; rest !== 0; rest &= rest - 1) places.push((31 - Math.clz32(rest & -rest)) << shift);
  return places;
}
