// The only stage that streams. Of an input that is too large to hold, it keeps the lines that may matter.
import { detach, startOf } from '../../base/text.ts';
import type { Options } from '../contract.ts';
import { Query } from '../query/query.ts';
import { GRADE } from '../signals/grade.ts';
import { ALARM } from '../signals/prefilter.ts';
import { type Group, type Template, Templates } from '../signals/templates.ts';
import { actionFor, append, type Line, LineReader, type Lines, type Start } from './lines.ts';
import { startOutsideCodes } from './terminal.ts';

/** Each purpose has its own allowance of characters, so that a flood of one sort cannot push out another. */
const ALLOWANCES = {
  start: 2 ** 19,
  asked: 2 ** 20,
  newFailure: 2 ** 21,
  failure: 2 ** 20,
  trouble: 2 ** 19,
  rare: 2 ** 20,
};
type Purpose = keyof typeof ALLOWANCES;
/** What a line costs to hold, besides its text. */
const LINE_OVERHEAD = 100;
/** How many lines of each group are kept for their own sake, and how many around each: most for the first failures. */
const KEPT = {
  firstFailures: { most: 6, before: 30, after: 80 },
  failures: { most: 500, before: 4, after: 8 },
  trouble: { most: 64, before: 4, after: 8 },
  rare: { most: 4, before: 0, after: 0 },
  /** Of each of a query's terms. */
  answers: { most: 200, before: 2, after: 8 },
};
const RECENT = { lines: 256, chars: 2 ** 21 };
const MOST_TEMPLATES = 40_000;
const MOST_TOTALS = 500;
/** A longer line is read in parts of this size. */
const PART_CHARS = 2 ** 20;
/** A line that is indented further heads nothing, which bounds the chain of parents. */
const MOST_INDENT = 48;

interface Row {
  readonly order: number;
  readonly number: number;
  readonly template: Template;
  /** The nearest line above with less indentation. */
  readonly parent: Row | undefined;
  /** For a part: where it starts in its line, and the length of that line, which is known only at its end. */
  readonly part: { readonly from: number; readonly line: { chars: number } } | undefined;
  stamp: string;
  text: string;
  isKept: boolean;
}

export class Thinner {
  readonly #start: Start;
  readonly #options: Options;
  readonly #reader: LineReader;
  readonly #templates: Templates;
  readonly #query: Query | undefined;
  readonly #left: Record<Purpose, number>;
  readonly #kept: Row[] = [];
  /** How many lines were kept for each group, and for each term of the query. */
  readonly #seen = new WeakMap<Group, number>();
  readonly #seenOfTerm: number[] = [];
  readonly #lastTotals = new Map<Group, Row>();
  /** The terms that have not been seen often enough yet. */
  #sought: RegExp | undefined;
  #recent: Row[] = [];
  #recentChars = 0;
  #heading: Row | undefined;
  #step: Row | undefined;
  #after = { lines: 0, purpose: 'failure' as Purpose };
  #unended = '';
  #longLine: { chars: number } | undefined;
  #rows = 0;
  #lines = 0;
  #hasMoreFailures = false;

  constructor(start: Start, options: Options) {
    this.#start = start;
    this.#options = options;
    this.#reader = new LineReader(start, options);
    this.#templates = new Templates(start.rules, MOST_TEMPLATES);
    this.#query = options.query === undefined ? undefined : new Query(options.query);
    this.#left = { ...ALLOWANCES, start: Math.max(ALLOWANCES.start, Math.min(4 * options.largestBudget, 2 ** 25)) };
  }

  /** What is kept depends only on the text, and not on the pieces that it comes in. */
  push(text: string): void {
    this.#options.checkTime();
    const raws = text.split('\n');
    for (let at = 0; at < raws.length; at += 1) {
      let raw = this.#unended + raws[at];
      while (raw.length > 2 * PART_CHARS) {
        const part = startOutsideCodes(raw, PART_CHARS) || startOf(raw, PART_CHARS);
        this.#longLine ??= { chars: 0 };
        this.#read(part);
        raw = raw.slice(part.length);
      }
      this.#unended = at === raws.length - 1 ? raw : '';
      if (at < raws.length - 1) this.#endLine(raw);
    }
  }

  finish(): Lines {
    if (this.#unended !== '') this.#endLine(this.#unended);
    this.#left.start = Infinity;
    for (const row of [...this.#latest(), ...this.#lastTotals.values()]) this.#keep(row, 'start');
    const lines: Line[] = [];
    for (const { number, stamp, text, template, part } of this.#kept.sort((a, b) => a.order - b.order)) {
      const [before, after] = part ? [part.from, part.line.chars - part.from - text.length] : [0, 0];
      append(lines, number, stamp, text, { template, before, after });
    }
    const thinned = { templates: this.#templates, hasMoreFailures: this.#hasMoreFailures };
    const { notes } = this.#reader;
    return { options: this.#options, start: this.#start, lines, totalLines: this.#lines, notes, thinned };
  }

  #endLine(raw: string): void {
    this.#read(raw);
    this.#longLine = undefined;
    this.#lines += 1;
  }

  #read(raw: string): void {
    const text = this.#reader.read(raw);
    if (text === undefined) return;
    const template = this.#templates.add(text);
    let parent = template.kind === 'blank' ? undefined : this.#heading;
    while (parent && parent.template.indent >= template.indent) parent = parent.parent;
    const line = this.#longLine;
    const part = line && { from: line.chars, line };
    if (line) line.chars += text.length;
    const { stamp } = this.#reader;
    const row = { order: this.#rows++, number: this.#lines + 1, template, parent, part, stamp, text, isKept: false };
    if (template.kind !== 'blank' && template.indent <= MOST_INDENT) this.#heading = row;
    if (template.role === 'step' || template.role === 'command') this.#step = row;

    this.#recentChars += text.length;
    if (this.#recent.push(row) > 2 * this.#recentLines || this.#recentChars > 2 * RECENT.chars) this.#latest();
    this.#keep(row, 'start');
    if (this.#after.lines-- > 0) this.#keep(row, this.#after.purpose);
    if (this.#options.keep.length > 0 && actionFor(text, this.#options) === 'keep') this.#keep(row, 'asked');
    if (this.#query && this.#answers(row, this.#query)) this.#keepAround(KEPT.answers, 'asked');
    this.#judge(row);
  }

  get #recentLines(): number {
    return Math.max(RECENT.lines, Math.min(this.#options.tailLines ?? 0, 2 ** 16));
  }

  /** Forgets all but the last lines, and returns those. */
  #latest(): Row[] {
    this.#recentChars = 0;
    const older = this.#recent.findLastIndex(({ text }, at, { length }) => {
      const isOlder = length - at > this.#recentLines || this.#recentChars > RECENT.chars;
      if (!isOlder) this.#recentChars += text.length;
      return isOlder;
    });
    this.#recent = this.#recent.slice(older + 1);
    return this.#recent;
  }

  #answers({ stamp, text }: Row, query: Query): boolean {
    const seen = this.#seenOfTerm;
    const hits = query.hitsIn(stamp + text, this.#sought);
    for (const hit of hits) {
      const term = query.termOfKin(hit.term) ?? hit.term;
      seen[term] = (seen[term] ?? 0) + 1;
      if (seen[term] === KEPT.answers.most)
        this.#sought = query.patternFor((other) => (seen[other] ?? 0) < KEPT.answers.most);
    }
    return hits.length > 0;
  }

  #judge(row: Row): void {
    const { kind, grade, group, role, count, isIdentical, hits } = row.template;
    const isFailure = grade >= GRADE.report && kind !== 'totals';
    if (kind === 'totals' && (this.#lastTotals.size < MOST_TOTALS || this.#lastTotals.has(group))) {
      this.#lastTotals.set(group, detached(row));
    }
    // Inside JSON a word of failure is in quotes, where it gets no grade.
    const isTrouble = grade > 0 || (count === 1 && (hits & ALARM) !== 0 && row.text.startsWith('{'));
    if (!isTrouble && role !== 'job' && role !== 'clean-up' && (count > 1 || kind === 'pass')) return;

    const earlier = this.#seen.get(group) ?? 0;
    const isFirst = earlier < KEPT.firstFailures.most;
    const kept = isFailure ? KEPT[isFirst ? 'firstFailures' : 'failures'] : KEPT[isTrouble ? 'trouble' : 'rare'];
    const ofFailure = earlier === 0 || role === 'verdict' ? 'newFailure' : 'failure';
    const purpose = isFailure ? ofFailure : isTrouble ? 'trouble' : 'rare';
    if (earlier < kept.most && this.#left[purpose] > 0) {
      this.#seen.set(group, earlier + 1);
      this.#keepAround(kept, purpose);
      if (isTrouble) this.#keep(this.#step, purpose);
    } else if (isFailure && !row.isKept && !(isIdentical && count > 1)) this.#hasMoreFailures = true;
  }

  /** Keeps the latest line with its neighbours. */
  #keepAround({ before, after }: { before: number; after: number }, purpose: Purpose): void {
    for (const row of this.#recent.slice(-before - 1).reverse()) this.#keep(row, purpose);
    if (after > this.#after.lines) this.#after = { lines: after, purpose };
  }

  /** With the lines that it stands under, whatever those cost. */
  #keep(first: Row | undefined, purpose: Purpose): void {
    if (this.#left[purpose] <= 0) return;
    for (let row = first; row && !row.isKept; row = row.parent) {
      row.isKept = true;
      this.#kept.push(detached(row));
      this.#left[purpose] -= row.text.length + LINE_OVERHEAD;
    }
  }
}

/** Lets go of the piece of input that its texts were sliced from. */
function detached(row: Row): Row {
  return Object.assign(row, { stamp: row.stamp && detach(row.stamp), text: detach(row.text) });
}
