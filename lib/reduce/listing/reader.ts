import { detach } from '../../base/text.ts';
import type { ReduceOptions } from '../contract.ts';
import type { Query } from '../query/query.ts';
import { GRADE } from '../signals/grade.ts';
import { mostAnswersIn, type SearchResult } from '../text/answers.ts';
import type { Line } from '../text/line.ts';
import type { Group } from '../text/templates.ts';
import { Columns } from './columns.ts';
import { Entry, type Outliner } from './entry.ts';
import { findRecordTag, HtmlOutliner, XmlOutliner } from './markup.ts';
import { DocumentOutliner, findRecordOpening, RecordOutliner, TableOutliner } from './outline.ts';
import type { Place } from './parts.ts';
import { dependencyFolderOf, folderOf, HitOutliner, PathOutliner } from './paths.ts';
import { ListingSearch } from './search.ts';
import { isField, isProse, type Shape } from './shape.ts';

/** What the pass over a listing left. */
export interface Listing {
  readonly shape: Shape | undefined;
  /** The held lines in order: all of them, unless the listing is several megabytes long. */
  readonly entries: readonly Entry[];
  /** How many records there were, held or not. */
  readonly records: number;
  readonly pinned: number;
  readonly found: SearchResult | undefined;
}

/** What a line costs to hold, besides its text. */
const LINE_OVERHEAD = 60;
const LAST_LINES = 64;
const MAX_GROUPS = 20_000;
/** How many lines are held of each file or folder, of each pattern of trouble, and of any other pattern. */
const FIRST_OF = { path: 8, trouble: 64, pattern: 4 };

/** Each purpose has its own allowance of characters, so that a flood of one sort cannot push out another. */
type Purpose = 'start' | 'pinned' | 'outline' | 'trouble' | 'rare' | 'needed';

/** Outlines a listing as it streams by. It holds the start, and after that only what stands for a group or stands out. */
export class ListingReader {
  readonly #shape: Shape | undefined;
  readonly #outliner: Outliner;
  readonly #columns: Columns;
  readonly #search: ListingSearch | undefined;
  readonly #left: Record<Purpose, number>;
  readonly #held: Entry[] = [];
  readonly #last: Entry[] = [];
  readonly #lastLines: number;
  readonly #seenOf = new Map<string | Group, number>();
  #lines = 0;
  #records = 0;
  #pinned = 0;

  constructor(
    shape: Shape | undefined,
    firstLines: readonly string[],
    options: ReduceOptions,
    query: Query | undefined,
  ) {
    this.#shape = shape;
    this.#outliner = outlinerFor(shape, firstLines);
    this.#columns = new Columns(shape);
    this.#search = query && new ListingSearch(query, mostAnswersIn(options.largestBudget), isProse(shape));
    this.#lastLines = Math.min(Math.max(LAST_LINES, options.tailLines ?? 0), 2 ** 16);
    const start = Math.min(Math.max(8 * options.largestBudget, 2 ** 22), 2 ** 26);
    const other = start / 4;
    this.#left = { start, pinned: other, outline: other, trouble: other, rare: other, needed: Infinity };
  }

  add(line: Line, place?: Place): void {
    const entry = new Entry(line, place?.number, place?.part);
    // For now, its place among all lines.
    entry.index = this.#lines++;
    if (entry.template.kind === 'blank' && entry.text.trim() === '') entry.role = 'blank';
    this.#outliner.place(entry);
    this.#search?.add(entry);
    this.#last[entry.index % this.#lastLines] = entry;
    if (entry.role === 'record') this.#records += 1;
    if (entry.pinnedAt >= 0) this.#pinned += 1;

    const hasNewValue = this.#columns.add(entry);
    const purpose = this.#left.start > 0 ? 'start' : this.#purposeOf(entry, hasNewValue);
    if (purpose && this.#left[purpose] > 0) this.#hold(entry, purpose);
  }

  finish(): Listing {
    const found = this.#search?.finish();
    for (const entry of [...this.#last, ...(found?.units.flatMap(({ unit }) => unit) ?? [])])
      this.#hold(entry, 'needed');
    const entries = this.#held.sort((a, b) => a.index - b.index);
    entries.forEach((entry, index) => {
      entry.index = index;
    });
    return { shape: this.#shape, entries, records: this.#records, pinned: this.#pinned, found };
  }

  /** Why a line past the start should be held. */
  #purposeOf(entry: Entry, hasNewValue: boolean): Purpose | undefined {
    const { role, path, template, parent } = entry;
    if (entry.pinnedAt >= 0) return 'pinned';
    if (role === 'blank' || role === 'context' || role === 'boilerplate') return undefined;
    if (path !== '') {
      const group = dependencyFolderOf(path) ?? (role === 'match' ? path : folderOf(path));
      return this.#isAmongFirst(group, FIRST_OF.path) ? 'outline' : undefined;
    }
    // A name may come after the line for whose sake its record is held.
    const isHeldName = [parent, parent?.parent].some((owner) => owner?.isHeld && owner.names.includes(entry));
    if (isHeldName) return 'needed';
    if (template.grade >= GRADE.warning)
      return this.#isAmongFirst(template.group, FIRST_OF.trouble) ? 'trouble' : undefined;
    if (role === 'heading') return 'outline';
    return hasNewValue || (template.count === 1 && this.#isAmongFirst(template.group, FIRST_OF.pattern))
      ? 'rare'
      : undefined;
  }

  #isAmongFirst(group: string | Group, most: number): boolean {
    const seen = this.#seenOf.get(group) ?? 0;
    if (seen >= most || (seen === 0 && this.#seenOf.size >= MAX_GROUPS)) return false;
    this.#seenOf.set(typeof group === 'string' && seen === 0 ? detach(group) : group, seen + 1);
    return true;
  }

  /** With all that names it. */
  #hold(entry: Entry | undefined, purpose: Purpose): void {
    if (!entry || entry.isHeld) return;
    entry.detach();
    entry.isHeld = true;
    this.#left[purpose] -= entry.text.length + LINE_OVERHEAD;
    this.#held.push(entry);
    this.#hold(entry.parent, purpose);
    for (const name of entry.names) this.#hold(name, purpose);
  }
}

function outlinerFor(shape: Shape | undefined, firstLines: readonly string[]): Outliner {
  switch (shape?.kind) {
    case 'hits':
      return new HitOutliner();
    case 'paths':
      return new PathOutliner();
    case 'table':
      return new TableOutliner(shape.separator);
    case 'xml':
      return new XmlOutliner(findRecordTag(firstLines.join('\n')));
    case 'html':
      return new HtmlOutliner();
    case 'help':
      return new DocumentOutliner(true);
    default: {
      // Prose may come in records too, as an issue's comments and commits' messages do. Those start with fields.
      const opening = findRecordOpening(firstLines);
      const [first = '', second = ''] = firstLines;
      const startsWithFields = opening !== undefined && first.startsWith(opening) && isField(second);
      const hasRecords =
        startsWithFields || (opening?.endsWith(':') && !firstLines.some((line) => line.startsWith('## ')));
      const isDocument = shape?.kind === 'document' && !hasRecords;
      return isDocument ? new DocumentOutliner(false) : new RecordOutliner(opening);
    }
  }
}
