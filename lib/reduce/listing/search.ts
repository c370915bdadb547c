import type { Hit, Query } from '../query/query.ts';
import { Ranking, TermCounts } from '../query/ranking.ts';
import { type Found, heldTextOf } from '../text/answers.ts';
import { continuesBlock, type Entry, enclosing } from './entry.ts';

/** Past `usual` a unit ends at its next item or paragraph, and past `most` wherever it is. */
const UNIT_CHARS = { usual: 1200, most: 3000 };
const RECORD_CHARS = 20_000;
/** A unit that is about a term says more than one that mentions it, and that more than one under such a heading. */
const WEIGHT = { name: 4, text: 1, heading: 0.6 };

interface Unit {
  readonly entries: Entry[];
  readonly terms: TermCounts;
}

/** Groups a listing's lines into units as they stream by, and keeps the units that match a query best. */
export class ListingSearch {
  readonly #query: Query;
  readonly #ranking: Ranking<Entry[]>;
  readonly #isProse: boolean;
  /** Of the lines that the latest unit stood under, so that a heading is searched once. */
  #headingHits = new Map<Entry, readonly Hit[]>();
  #unit: Unit | undefined;

  constructor(query: Query, most: number, isProse: boolean) {
    this.#query = query;
    this.#ranking = new Ranking(query, most);
    this.#isProse = isProse;
  }

  add(entry: Entry): void {
    if (entry.role === 'blank' || entry.role === 'boilerplate') return;
    if (!this.#unit || !this.#continues(this.#unit, entry)) {
      this.#endUnit();
      // A table's header names the columns that a question asks for, and answers nothing. A first row has numbers.
      if (entry.role === 'header' && !/\b\d/.test(entry.text)) return;
      this.#unit = this.#startUnit(entry);
    }
    const { entries, terms } = this.#unit;
    entries.push(entry);
    const isName = entry.role === 'heading' || entry.role === 'record' || entries[0]?.names.includes(entry);
    const text = entry.stamp + heldTextOf(entry);
    terms.add(this.#query.hitsIn(text), text.length, isName ? WEIGHT.name : WEIGHT.text);
  }

  finish(): Found<Entry> {
    this.#endUnit();
    return { query: this.#query, ranking: this.#ranking, units: this.#ranking.best() };
  }

  /** A unit is a line with what stands under it, or a paragraph. */
  #continues({ entries, terms }: Unit, entry: Entry): boolean {
    const [top, last] = [entries[0] as Entry, entries.at(-1) as Entry];
    if (entry.role !== 'text') return false;
    if (top.role === 'record') return enclosing(entry, 'record') === top && terms.chars < RECORD_CHARS;
    if (terms.chars > UNIT_CHARS.most) return false;
    if (this.#isProse && continuesBlock(last, entry)) return true;
    let above = entry.parent;
    while (above && above !== top) above = above.parent;
    // In a section that is too long for one unit, the rest of the paragraphs make up further ones.
    const isInSection = this.#isProse && top.role === 'text' && entry.parent === top.parent;
    return (
      (above === top || isInSection) && (terms.chars < UNIT_CHARS.usual || (above === top && entry.parent !== top))
    );
  }

  #startUnit(top: Entry): Unit {
    const terms = new TermCounts();
    const known = this.#headingHits;
    if (top.parent && top.parent.role !== 'header') {
      this.#headingHits = new Map();
      for (let above: Entry | undefined = top.parent; above; above = above.parent) {
        const hits = known.get(above) ?? this.#query.hitsIn(above.text);
        this.#headingHits.set(above, hits);
        terms.add(hits, 0, WEIGHT.heading);
      }
    }
    return { entries: [], terms };
  }

  #endUnit(): void {
    const unit = this.#unit;
    this.#unit = undefined;
    if (!unit) return;
    this.#ranking.add(unit.terms, () => {
      for (const entry of unit.entries) entry.detach();
      return unit.entries;
    });
  }
}
