// Ranks the records of JSON by a query, from their text alone and as they stream by.
import { detach } from '../../base/text.ts';
import { CommonTerms } from '../query/common.ts';
import { type Hit, Query } from '../query/query.ts';
import { Ranking, TermCounts } from '../query/ranking.ts';
import type { Field } from './fields.ts';
import { meaningOfKey, writingOf } from './keys.ts';
import { type Ends, forEachMember, type Member, skipSpace } from './scan.ts';
import { fieldOfMember } from './tree.ts';

const MOST_MATCHES = 60;
/** A shorter input is read in full. */
const LONG = { chars: 1 << 19, unitsReadInFull: 64 } as const;
/** Up to this size any container is one unit, and past `LARGEST_UNIT` not even a record is. */
const SMALL_UNIT = 600;
const LARGEST_UNIT = 1 << 16;
/** A record whose lists have this many records each, as a page or a test suite does, is searched by those. */
const MANY_RECORDS = 8;
/** So is a map of this many plain values, by those. */
const MANY_KEYS = 32;
const DEEPEST_UNIT = 32;
/** How many hits in other text one in a name or title is worth. */
const NAME_WEIGHT = 3;
/** How far from a hit its key is looked for. */
const KEY_REACH = { before: 200, after: 80 } as const;
const MOST_KNOWN_KEYS = 2000;
const NOTHING = /null|false|0\s*[,}]|""|\[\s*\]|\{\s*\}/y;

/** A record, or a value outside any, that matches. `holder` is whatever the caller needs to find it again. */
interface MatchingUnit<Holder> {
  readonly offset: number;
  readonly holder: Holder;
  /** As a share of the best score. */
  readonly relevance: number;
}

/** What the later stages may still ask of a search. */
export interface Matcher {
  readonly isAboutTrouble: boolean;
  hitsIn(written: string): readonly Hit[];
  scoreOf(written: string): number;
  /** Where a long text says most about the query, the best place first. */
  placesIn(written: string): number[];
}

export interface SearchResult<Holder> {
  readonly matcher: Matcher;
  /** The best first. */
  readonly found: readonly MatchingUnit<Holder>[];
  /** False if most units match about equally, so that the query has picked none out. */
  readonly isSelective: boolean;
}

export class Search<Holder> implements Matcher {
  readonly isAboutTrouble: boolean;
  readonly #query: Query;
  readonly #common: CommonTerms;
  readonly #ranking: Ranking<Omit<MatchingUnit<Holder>, 'relevance'>>;
  readonly #weights = new Map<string, number>();
  #usualKeys: ReadonlyMap<string, boolean> = new Map();
  #units = 0;
  #texts = 0;

  /** `chars` is how long the input is at least. */
  constructor(question: string, chars: number) {
    this.#query = new Query(question);
    this.#ranking = new Ranking(this.#query, MOST_MATCHES);
    this.#common = new CommonTerms(this.#query, this.#ranking, chars < LONG.chars ? LONG.chars : LONG.unitsReadInFull);
    this.isAboutTrouble = this.#query.isAboutTrouble;
  }

  /** Searches a document, or with `isRecord` one of JSON Lines, whose values `field` has counted. */
  read(source: Source<Holder>, field: Field, isRecord: boolean): void {
    const { text } = source;
    // The usual keys of a stream settle early, so they are looked up ever more seldom.
    if ((this.#texts & (this.#texts++ - 1)) === 0) this.#learnKeys(field, isRecord);
    const start = skipSpace(text, 0);
    const whole = { keyStart: start, keyEnd: start, start, end: text.trimEnd().length };
    this.#visit(source, whole, field, isRecord, OUTERMOST);
  }

  #learnKeys(field: Field, isRecord: boolean): void {
    this.#usualKeys = usualKeysIn(field, isRecord);
    // The common case of what `#weightAt` gives no weight, as a pattern. A key of other characters is left to that.
    const named = [...this.#usualKeys].filter(([key]) => /^"[\w-]+"$/.test(key) && this.hitsIn(key).length > 0);
    const silent = named.map(([key, isFilled]) => `(?<=${key}):\\s*(?:${isFilled ? '[^\\st]' : NOTHING.source})`);
    this.#common.ignoreBefore(`[\\w-]{0,${KEY_REACH.after}}"(?:${silent.join('|') || '(?!)'})`);
  }

  #visit(source: Source<Holder>, value: Member, field: Field, isItem: boolean, around: Around): void {
    const { text } = source;
    const { keyStart, keyEnd, start, end } = value;
    // A record of a map is named by its key.
    const name = isItem && keyEnd > keyStart ? text.slice(keyStart, keyEnd) : '';
    if (!isContainerAt(text, start) || around.depth > DEEPEST_UNIT || isOneUnit(end - start, field, isItem)) {
      this.#add(source, start, text.slice(keyStart, end), around, name);
      return;
    }
    // The plain fields of a record say one thing together, even where its lists are searched on their own.
    const hasOwnFields = isItem && !field.isMap && text[start] === '{';
    const own: Member[] = [];
    if (hasOwnFields)
      forEachMember(text, start, (member) => isContainerAt(text, member.start) || own.push(member), source.ends);
    const written = own.map((member) => text.slice(member.keyStart, member.end));
    if (hasOwnFields) this.#add(source, start, `${text.slice(keyStart, start)}{${written.join()}}`, around, name);

    // A test is also known by the name of its suite, and a value by the keys above it.
    const names = own.filter(
      (member) => text[member.start] === '"' && this.#weightOf(text.slice(member.keyStart, member.keyEnd)) > 1,
    );
    const labels = [text.slice(keyStart, start), ...names.map((member) => text.slice(member.start, member.end))];
    const inner = { hits: [...around.hits, ...this.hitsIn(labels.join(' '))], depth: around.depth + 1 };
    const visitMember = (member: Member, index: number): void => {
      if (hasOwnFields && !isContainerAt(text, member.start)) return;
      const key = text.slice(member.keyStart, member.keyEnd);
      const { field: its, isInList } = fieldOfMember(field, key, index, text[member.start] as string);
      this.#visit(source, member, its, isInList, inner);
    };
    forEachMember(text, start, visitMember, source.ends);
  }

  #add({ base, hold }: Source<Holder>, start: number, written: string, around: Around, name: string): void {
    this.#units += 1;
    if (this.#common.passesOver(this.#decoded(written), around.hits)) return;
    const terms = this.#count(written).add(around.hits, 0);
    if (name !== '') terms.add(this.hitsIn(name), 0, NAME_WEIGHT - 1);
    this.#common.note(terms);
    this.#ranking.add(terms, () => ({ offset: base + start, holder: hold() }));
  }

  finish(): SearchResult<Holder> {
    const best = this.#ranking.best();
    const found = best.map(({ unit, score }) => ({ ...unit, relevance: score / (best[0]?.score ?? 1) }));
    const close = found.filter(({ relevance }) => relevance > 0.7).length;
    return { matcher: this, found, isSelective: close < MOST_MATCHES && (close === 1 || 2 * close <= this.#units) };
  }

  hitsIn(written: string): readonly Hit[] {
    return this.#query.hitsIn(this.#decoded(written));
  }

  scoreOf(written: string): number {
    return this.#ranking.scoreOf(this.#count(written));
  }

  placesIn(written: string): number[] {
    const firstOfEach = new Map(
      this.#query
        .hitsIn(written)
        .toReversed()
        .map((hit) => [hit.term, hit]),
    );
    const scoreOf = (hit: Hit): number => this.#ranking.scoreOf(new TermCounts().add([hit], 0));
    const hits = [...firstOfEach.values()].sort((a, b) => scoreOf(b) - scoreOf(a));
    return hits.filter((hit) => 2 * scoreOf(hit) > scoreOf(hits[0] as Hit)).map(({ start }) => start);
  }

  #decoded(written: string): string {
    if (!written.includes('\\') || !/\\[u/]/.test(written)) return written;
    return written.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (sequence, hex, char) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : char === '/' ? char : sequence,
    );
  }

  #count(written: string): TermCounts {
    const text = this.#decoded(written);
    const terms = new TermCounts().add([], text.length);
    for (const hit of this.#query.hitsIn(text)) {
      const weight = this.#weightAt(text, hit);
      if (weight > 0) terms.add([hit], 0, weight);
    }
    return terms;
  }

  /** A key counts if few records have it, or few have a value under it: `"draft": true`, but not `"draft": false`. */
  #weightAt(text: string, { start, end }: Hit): number {
    const opening = text.lastIndexOf('"', start);
    const closing = text.indexOf('"', end);
    if (closing >= 0 && closing - end < KEY_REACH.after && text[closing + 1] === ':' && opensKey(text, opening)) {
      const value = skipSpace(text, closing + 2);
      if (text[value] === 't') return 1;
      NOTHING.lastIndex = value;
      const isUsuallyFilled = this.#usualKeys.get(text.slice(opening, closing + 1));
      return isUsuallyFilled === undefined || (!isUsuallyFilled && !NOTHING.test(text)) ? 1 : 0;
    }
    // In a string the quote before the hit opens that string, and in a number it closes the key.
    const keyEnd = text[opening + 1] === ':' ? opening : text.lastIndexOf('"', opening - 1);
    if (start - keyEnd > KEY_REACH.before || text[keyEnd + 1] !== ':') return 1;
    return this.#weightOf(text.slice(text.lastIndexOf('"', keyEnd - 1), keyEnd + 1));
  }

  #weightOf(key: string): number {
    const known = this.#weights.get(key);
    if (known !== undefined) return known;
    const weight = writingOf(key) === 'title' || meaningOfKey(key) === 'name' ? NAME_WEIGHT : 1;
    if (this.#weights.size < MOST_KNOWN_KEYS) this.#weights.set(detach(key), weight);
    return weight;
  }
}

/** What a unit takes over from the containers that it is in. */
interface Around {
  readonly hits: readonly Hit[];
  readonly depth: number;
}

const OUTERMOST: Around = { hits: [], depth: 0 };

/** A document or a line, with its offset among all of them. */
interface Source<Holder> {
  readonly text: string;
  readonly base: number;
  readonly hold: () => Holder;
  readonly ends?: Ends;
}

const isContainerAt = (text: string, at: number): boolean => text[at] === '{' || text[at] === '[';

/** A quote right before a colon closes an earlier key, so what follows it is a number or a word. */
const opensKey = (text: string, quote: number): boolean => quote >= 0 && text[quote + 1] !== ':';

function isOneUnit(chars: number, field: Field, isItem: boolean): boolean {
  // However short, a list is searched by its records.
  if (field.items?.objects && !isItem) return false;
  return chars <= SMALL_UNIT || (isItem && chars <= LARGEST_UNIT && !holdsManyRecords(field, field.count));
}

function holdsManyRecords({ items, unnamed, isMap, named }: Field, holders: number): boolean {
  const records = (items?.objects ?? 0) + (isMap ? (unnamed?.objects ?? 0) : 0);
  if ((unnamed?.count ?? 0) >= MANY_KEYS * holders) return true;
  // Maps within maps are a tree of named things, as an API's resources, methods and parameters are.
  const below = [...named.values(), ...(isMap && unnamed ? [unnamed] : [])];
  return records >= MANY_RECORDS * holders || below.some((field) => holdsManyRecords(field, holders));
}

/** The keys that most records of their list have, and for each whether it also has a value in most. */
function usualKeysIn(field: Field, isInList: boolean, keys = new Map<string, boolean>()): Map<string, boolean> {
  for (const child of field.children) {
    const blanks = [...child.values.groups.values()].filter(({ kind }) => kind === 'blank');
    const filled = child.count - blanks.reduce((sum, { count }) => sum + count, 0);
    if (isInList && 2 * child.count > field.count) keys.set(child.key, 2 * filled > field.count);
    usualKeysIn(child, isInList || child.key === '', keys);
  }
  return keys;
}
