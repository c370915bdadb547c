// What is counted of one field's values, in tables of bounded size.
import { firstLabelIn, gradeOf } from './failure.ts';
import type { KeyMeaning } from './keys.ts';
import { QUOTE } from './scan.ts';
import { GRADE } from './weights.ts';

/** One value of a field, or all the phrases that differ only in their numbers and ids. */
export interface ValueGroup {
  readonly kind: 'word' | 'phrase' | 'blank' | 'shape';
  readonly grade: number;
  readonly count: number;
  /** Where the first few are in the input. */
  readonly offsets: readonly number[];
}

export interface ValueCounts {
  readonly groups: ReadonlyMap<number, ValueGroup>;
  groupOf(text: string, start: number, end: number): ValueGroup | undefined;
}

type OpenGroup = Pick<ValueGroup, 'kind' | 'grade'> & { count: number; readonly offsets: number[] };

/** What all the tables of one input share while it is profiled. */
export interface TableSpace {
  fieldsLeft: number;
  groupsLeft: number;
  /** The highest grade among the values whose offsets were noted since this was last reset, or -1 if none was. */
  noted: number;
}

/** The most groups of a field, by kind, and the most offsets of a group. Signs of failure get more room. */
const MOST = { word: 64, phrase: 1000, blank: 1000, shape: 1000, graded: 1200 } as const;
const mostOffsets = ({ grade }: ValueGroup): number => (grade > 0 ? 100 : 8);
/** Most values of a large input are ids, times and amounts, which say nothing of failure. */
const SILENT: ReadonlySet<KeyMeaning> = new Set(['plain', 'id', 'name', 'time']);
const HASHED_CHARS = 120;
/** Keys below zero are never hashes. */
const FURTHER_FAILURES = -1;
const FIRST_SHAPE = -2;

export class ValueCounter implements ValueCounts {
  readonly groups = new Map<number, OpenGroup>();
  readonly #meaning: KeyMeaning;
  readonly #inError: boolean;
  readonly #space: TableSpace;

  constructor(meaning: KeyMeaning, inError: boolean, space: TableSpace) {
    this.#meaning = meaning;
    this.#inError = inError;
    this.#space = space;
  }

  addScalar(text: string, start: number, end: number, offset: number): void {
    const key = keyOf(text, start, end);
    const group = this.groups.get(key) ?? this.#admit(key, text, start, end);
    if (group) this.#count(group, offset);
  }

  /** A container's value is its shape: how many keys it has, or whether it has items. */
  addShape(isObject: boolean, members: number, offset: number): void {
    const key = FIRST_SHAPE - (isObject ? 2 + Math.min(members, MOST.word) : Math.min(members, 1));
    const grade = isObject && members > 0 && this.#meaning === 'error' ? GRADE.tally : GRADE.none;
    this.#count(this.groups.get(key) ?? this.#create(key, members === 0 ? 'blank' : 'shape', grade), offset);
  }

  groupOf(text: string, start: number, end: number): OpenGroup | undefined {
    return this.groups.get(keyOf(text, start, end));
  }

  absorb(other: ValueCounter): void {
    for (const [key, group] of other.groups) {
      const own = this.groups.get(key);
      if (!own) this.groups.set(key, group);
      else {
        own.count += group.count;
        mergeOffsets(own.offsets, group.offsets, mostOffsets(own));
      }
    }
  }

  #admit(key: number, text: string, start: number, end: number): OpenGroup | undefined {
    const isBlank = text[start] === 'n' || (text[start] === '"' && end - start === 2);
    const kind = isBlank ? 'blank' : isPhrase(key) ? 'phrase' : 'word';
    const hasRoom = this.groups.size < MOST[kind] && this.#space.groupsLeft > 0;
    const meaning = this.#meaning;
    const isNotFinite = text[start] === 'N' || text[end - 1] === 'y';
    if (!hasRoom && kind === 'word' && SILENT.has(meaning) && !isNotFinite) return undefined;
    const grade = gradeOf(text.slice(start, end), meaning, this.#inError);
    const hasSpareRoom = grade > 0 && this.groups.size < MOST.graded && this.#space.groupsLeft > 0;
    if (hasRoom || hasSpareRoom) return this.#create(key, kind, grade);
    if (grade < GRADE.failure) return undefined;
    return this.groups.get(FURTHER_FAILURES) ?? this.#create(FURTHER_FAILURES, kind, grade);
  }

  #create(key: number, kind: OpenGroup['kind'], grade: number): OpenGroup {
    const group = { kind, grade, count: 0, offsets: [] };
    this.#space.groupsLeft -= 1;
    this.groups.set(key, group);
    return group;
  }

  #count(group: OpenGroup, offset: number): void {
    group.count += 1;
    const isHeld = group.offsets.length < mostOffsets(group);
    if (isHeld) group.offsets.push(offset);
    if (isHeld && group.grade > this.#space.noted) this.#space.noted = group.grade;
  }
}

export function mergeOffsets(own: number[], others: readonly number[], most: number): void {
  own.push(...others);
  own.sort((a, b) => a - b).splice(most);
}

const isPhrase = (key: number): boolean => (key & 1) === 1;
const mix = (hash: number, unit: number): number => Math.imul(hash ^ unit, 0x01000193);

/** A long string is known by its first failure line, which may be far from its start. */
function keyOf(text: string, start: number, end: number): number {
  if (end - start <= HASHED_CHARS || text.charCodeAt(start) !== QUOTE) return hashValue(text, start, end);
  const label = firstLabelIn(text.slice(start, end));
  return label < 0 ? hashValue(text, start, end) : hashValue(text, start + label, end) ^ 2;
}

/**
 * A single word gets an even hash. A phrase gets an odd one, which ignores the words that hold a digit, so that
 * "took 5 ms" and "took 71 ms" are alike. "0 errors" stays apart from "3 errors".
 */
export function hashValue(text: string, start: number, end: number): number {
  const stop = Math.min(end, start + HASHED_CHARS);
  let exact = 1;
  let masked = 1;
  let beforeWord = 1;
  let hasDigit = false;
  let hasSpace = false;
  for (let at = start; at < stop; at += 1) {
    const unit = text.charCodeAt(at);
    exact = mix(exact, unit);
    if (unit >= 0x30 && unit <= 0x39) {
      const isNoFailure =
        unit === 0x30 && masked === beforeWord && (text.startsWith(' err', at + 1) || text.startsWith(' fail', at + 1));
      masked = mix(beforeWord, isNoFailure ? 0 : 1);
      hasDigit = true;
    } else if (unit >= 0x41 || unit === 0x2d) {
      if (!hasDigit) masked = mix(masked, unit);
      // Chinese and Japanese write phrases without spaces.
      hasSpace ||= unit >= 0x3040 && unit <= 0x9fff;
    } else {
      masked = beforeWord = mix(masked, unit);
      hasDigit = false;
      hasSpace ||= unit === 0x20;
    }
  }
  // Thirty bits stay a small integer, which a Map takes without allocating.
  return hasSpace ? (masked >>> 2) | 1 : (exact >>> 2) & ~1;
}

type Extreme = { readonly value: number; readonly offset: number };

const EXTREMES = 6;
const SAMPLED = 128;
const FEWEST_VALUES = 10;
/** An outlier lies beyond the 10th or 90th percentile by this many times the distance between the two. */
const FAR = 4;

/** The extremes of a field's numbers, and an even sample to judge them against. */
export class NumberSample {
  readonly #highest: Extreme[] = [];
  /** Negated, so that both ends are kept alike. */
  readonly #lowest: Extreme[] = [];
  #sample: number[] = [];
  #stride = 1;
  #count = 0;

  get offsets(): number[] {
    return [...this.#highest, ...this.#lowest].map(({ offset }) => offset);
  }

  /** Returns whether the offset was noted. */
  add(value: number, offset: number): boolean {
    this.#addToSample(value);
    const isHigh = rank(this.#highest, value, offset);
    return rank(this.#lowest, -value, offset) || isHigh;
  }

  absorb(other: NumberSample): void {
    for (const value of other.#sample) this.#addToSample(value);
    for (const { value, offset } of other.#highest) rank(this.#highest, value, offset);
    for (const { value, offset } of other.#lowest) rank(this.#lowest, value, offset);
  }

  /** The offsets of the values far above the rest and of those far below, the farthest first. */
  outliers(): [high: number[], low: number[]] {
    if (this.#sample.length < FEWEST_VALUES) return [[], []];
    const sorted = this.#sample.toSorted((a, b) => a - b);
    const tenth = Math.floor(sorted.length / 10);
    const [low, high] = [sorted[tenth] as number, sorted.at(-1 - tenth) as number];
    const reach = FAR * (high - low);
    const beyond = (extremes: Extreme[], bound: number): number[] =>
      extremes.filter(({ value }) => value > bound).map(({ offset }) => offset);
    // A negative amount among positive ones stands out, however widely those vary.
    return [
      beyond(this.#highest, high + reach),
      beyond(this.#lowest, low > reach / 100 ? Math.min(0, reach - low) : reach - low),
    ];
  }

  #addToSample(value: number): void {
    if (this.#count++ % this.#stride !== 0 || this.#sample.push(value) < SAMPLED) return;
    this.#sample = this.#sample.filter((_, at) => at % 2 === 0);
    this.#stride *= 2;
  }
}

function rank(extremes: Extreme[], value: number, offset: number): boolean {
  if (extremes.length === EXTREMES && value <= (extremes[EXTREMES - 1] as Extreme).value) return false;
  const at = extremes.findIndex((extreme) => extreme.value < value);
  extremes.splice(at < 0 ? extremes.length : at, 0, { value, offset });
  if (extremes.length > EXTREMES) extremes.pop();
  return true;
}
