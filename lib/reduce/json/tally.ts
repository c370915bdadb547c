import { firstLabelIn, gradeOf } from './failure.ts';
import type { Role } from './keys.ts';
import { QUOTE } from './scan.ts';
import { GRADE } from './weights.ts';

/** One value of a field, or all the phrases that differ only in their numbers and ids. */
export interface Entry {
  readonly kind: 'word' | 'phrase' | 'blank' | 'shape';
  readonly grade: number;
  count: number;
  /** Where the first few are, as offsets into the input. */
  readonly spots: number[];
}

/** What the tables of one input share. */
export interface Ledger {
  fieldsLeft: number;
  entriesLeft: number;
  /** The highest grade of the spots noted since it was last cleared, or -1. It tells which lines must be held. */
  noted: number;
}

const MOST = { word: 64, phrase: 1000, blank: 1000, shape: 1000, graded: 1200, spots: 8, gradedSpots: 100 } as const;
const HASHED_CHARS = 120;
/** Keys below zero are never hashes. */
const FURTHER_FAILURES = -1;
const FIRST_SHAPE = -2;

/** Counts the values of one field in a bounded table. */
export class Tally {
  readonly entries = new Map<number, Entry>();
  readonly #role: Role;
  readonly #inError: boolean;
  readonly #ledger: Ledger;

  constructor(role: Role, inError: boolean, ledger: Ledger) {
    this.#role = role;
    this.#inError = inError;
    this.#ledger = ledger;
  }

  addScalar(text: string, start: number, end: number, spot: number): void {
    const key = keyOf(text, start, end);
    const entry = this.entries.get(key) ?? this.#admit(key, text, start, end);
    if (entry) this.#count(entry, spot);
  }

  /** A container's value is its shape: how many keys it has, or whether it has items. */
  addShape(isObject: boolean, members: number, spot: number): void {
    const key = FIRST_SHAPE - (isObject ? 2 + Math.min(members, MOST.word) : Math.min(members, 1));
    const grade = isObject && members > 0 && this.#role === 'error' ? GRADE.tally : GRADE.none;
    this.#count(this.entries.get(key) ?? this.#create(key, members === 0 ? 'blank' : 'shape', grade), spot);
  }

  entryOf(text: string, start: number, end: number): Entry | undefined {
    return this.entries.get(keyOf(text, start, end));
  }

  absorb(other: Tally): void {
    for (const [key, entry] of other.entries) {
      const own = this.entries.get(key);
      if (!own) this.entries.set(key, entry);
      else {
        own.count += entry.count;
        mergeSpots(own.spots, entry.spots, mostSpots(own));
      }
    }
  }

  #admit(key: number, text: string, start: number, end: number): Entry | undefined {
    const isBlank = text[start] === 'n' || (text[start] === '"' && end - start === 2);
    const kind = isBlank ? 'blank' : isPhrase(key) ? 'phrase' : 'word';
    const hasRoom = this.entries.size < MOST[kind] && this.#ledger.entriesLeft > 0;
    const role = this.#role;
    // Most values of a large input are ids, times and amounts, which say nothing of failure.
    if (!hasRoom && kind === 'word' && (role === 'plain' || role === 'id' || role === 'name' || role === 'time')) {
      return undefined;
    }
    const grade = gradeOf(text.slice(start, end), role, this.#inError);
    const hasSpareRoom = grade > 0 && this.entries.size < MOST.graded && this.#ledger.entriesLeft > 0;
    if (hasRoom || hasSpareRoom) return this.#create(key, kind, grade);
    if (grade < GRADE.failure) return undefined;
    return this.entries.get(FURTHER_FAILURES) ?? this.#create(FURTHER_FAILURES, kind, grade);
  }

  #create(key: number, kind: Entry['kind'], grade: number): Entry {
    const entry = { kind, grade, count: 0, spots: [] };
    this.#ledger.entriesLeft -= 1;
    this.entries.set(key, entry);
    return entry;
  }

  #count(entry: Entry, spot: number): void {
    entry.count += 1;
    const isHeld = entry.spots.length < mostSpots(entry);
    if (isHeld) entry.spots.push(spot);
    if (isHeld && entry.grade > this.#ledger.noted) this.#ledger.noted = entry.grade;
  }
}

function mostSpots(entry: Entry): number {
  return entry.grade > 0 ? MOST.gradedSpots : MOST.spots;
}

export function mergeSpots(own: number[], others: readonly number[], most: number): void {
  own.push(...others);
  own.sort((a, b) => a - b).splice(most);
}

const isPhrase = (key: number): boolean => (key & 1) === 1;
const mix = (hash: number, unit: number): number => Math.imul(hash ^ unit, 0x01000193);

/** A long string is known by its first failure line, which may be far from its start. */
function keyOf(text: string, start: number, end: number): number {
  if (end - start <= HASHED_CHARS || text.charCodeAt(start) !== QUOTE) return hashOf(text, start, end);
  const label = firstLabelIn(text.slice(start, end));
  return label < 0 ? hashOf(text, start, end) : hashOf(text, start + label, end) ^ 2;
}

/** Odd for text with a space, in which each word that holds a digit counts as the same, "0 errors" aside. */
export function hashOf(text: string, start: number, end: number): number {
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
    } else {
      masked = beforeWord = mix(masked, unit);
      hasDigit = false;
      hasSpace ||= unit === 0x20;
    }
  }
  // Thirty bits stay a small integer, which a Map takes without allocating.
  return hasSpace ? (masked >>> 2) | 1 : (exact >>> 2) & ~1;
}
