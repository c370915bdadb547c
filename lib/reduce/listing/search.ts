import { CommonTerms } from '../query/common.ts';
import { type Hit, NO_HITS, type Query } from '../query/query.ts';
import { Ranking, TermCounts } from '../query/ranking.ts';
import { heldTextOf, type SearchResult } from '../text/answers.ts';
import { continuesBlock, type Entry, enclosing } from './entry.ts';

/** Past `usual` a unit ends at its next item or paragraph, and past `most` wherever it is. */
const UNIT_CHARS = { usual: 1200, most: 3000 };
const RECORD_CHARS = 20_000;
const UNITS_READ_IN_FULL = 1024;
/** A unit that is about a term says more than one that mentions it, and that more than one under such a heading. */
const WEIGHT = { name: 4, text: 1, heading: 0.6 };

interface Unit {
  readonly entries: Entry[];
  chars: number;
}

/** Groups a listing's lines into units as they stream by, and keeps the units that match a query best. */
export class ListingSearch {
  readonly #query: Query;
  readonly #common: CommonTerms;
  readonly #ranking: Ranking<Entry[]>;
  readonly #isProse: boolean;
  /** Of the lines that the latest unit stood under, so that a heading is searched once. */
  #headingHits = new Map<Entry, readonly Hit[]>();
  #unit: Unit | undefined;

  constructor(query: Query, most: number, isProse: boolean) {
    this.#query = query;
    this.#ranking = new Ranking(query, most);
    this.#common = new CommonTerms(query, this.#ranking, UNITS_READ_IN_FULL);
    this.#isProse = isProse;
  }

  add(entry: Entry): void {
    if (entry.role === 'blank' || entry.role === 'boilerplate') return;
    if (!this.#unit || !this.#continues(this.#unit, entry)) {
      this.#endUnit();
      // A table's header names the columns that a question asks for, and answers nothing. A first row has numbers.
      if (entry.role === 'header' && !/\b\d/.test(entry.text)) return;
      this.#unit = { entries: [], chars: 0 };
    }
    this.#unit.entries.push(entry);
    this.#unit.chars += textOf(entry).length;
  }

  finish(): SearchResult<Entry> {
    this.#endUnit();
    return { query: this.#query, ranking: this.#ranking, units: this.#ranking.best() };
  }

  /** A unit is a line with what stands under it, or a paragraph. */
  #continues({ entries, chars }: Unit, entry: Entry): boolean {
    const [top, last] = [entries[0] as Entry, entries.at(-1) as Entry];
    if (entry.role !== 'text' || entry.opensItem) return false;
    if (top.role === 'record') return enclosing(entry, 'record') === top && chars < RECORD_CHARS;
    if (chars > UNIT_CHARS.most) return false;
    if (top.opensItem) return entry.parent === top;
    if (this.#isProse && continuesBlock(last, entry)) return true;
    let above = entry.parent;
    while (above && above !== top) above = above.parent;
    // In a section that is too long for one unit, the rest of the paragraphs make up further ones.
    const isInSection = this.#isProse && top.role === 'text' && entry.parent === top.parent;
    return (above === top || isInSection) && (chars < UNIT_CHARS.usual || (above === top && entry.parent !== top));
  }

  #hitsAbove({ parent }: Entry): readonly Hit[] {
    if (!parent || parent.role === 'header') return NO_HITS;
    const known = this.#headingHits;
    this.#headingHits = new Map();
    for (let above: Entry | undefined = parent; above; above = above.parent)
      this.#headingHits.set(above, known.get(above) ?? this.#query.hitsIn(above.text));
    return [...this.#headingHits.values()].flat();
  }

  #endUnit(): void {
    if (!this.#unit) return;
    const { entries, chars } = this.#unit;
    const top = entries[0] as Entry;
    this.#unit = undefined;
    const above = this.#hitsAbove(top);
    // A section may be about a word that most others mention.
    const mayPass = top.role !== 'heading' && !(top.opensItem && entries.length > 1);
    const text = entries.length === 1 ? textOf(top) : entries.map(textOf).join('\n');
    if (mayPass && this.#common.passesOver(text, above)) return;
    const terms = new TermCounts().add(above, chars, WEIGHT.heading);
    for (const entry of entries) {
      const isName =
        entry.role === 'heading' ||
        entry.role === 'record' ||
        (entry.opensItem && entries.length > 1) ||
        top.names.includes(entry);
      terms.add(this.#query.hitsIn(textOf(entry)), 0, isName ? WEIGHT.name : WEIGHT.text);
    }
    if (mayPass) this.#common.note(terms);
    this.#ranking.add(terms, () => {
      for (const entry of entries) entry.detach();
      return entries;
    });
  }
}

const textOf = (entry: Entry): string => entry.stamp + heldTextOf(entry);
