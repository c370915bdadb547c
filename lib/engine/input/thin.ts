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
  asked: 2 ** 22,
  newFailure: 2 ** 21,
  failure: 2 ** 20,
  trouble: 2 ** 19,
  rare: 2 ** 20,
  sample: 2 ** 19,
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
  /** Of a pattern that was kept once, and still makes up only this share of the lines. */
  seldom: { most: 200, before: 0, after: 0, share: 0.001 },
  /** Of each combination of a query's terms. */
  firstAnswers: { most: 20, before: 2, after: 8 },
  answers: { most: 200, before: 0, after: 0 },
};
/** A line is kept after every so many characters, or that share of all so far, so that every part can be shown. */
const SAMPLE = { chars: 2 ** 15, share: 0.005 };
/** With a line's neighbours come those back to the start of its record, if that is this near. They hold its name. */
const RECORD_LINES = 40;
const RECENT = { lines: 256, chars: 2 ** 21 };
const MOST_TEMPLATES = 20_000;
const MOST_TOTALS = 500;
/** A longer line is read in parts of this size. */
const PART_CHARS = 2 ** 20;
/** A line that is indented further heads nothing, which bounds the chain of parents. */
const MOST_INDENT = 48;

interface Row {
  readonly order: number;
  readonly number: number;
  readonly template: Template;
  /** Headings of Markdown count as indented less than any other line. */
  readonly indent: number;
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
  /** How many lines were kept for each group, and for each combination of the query's terms. */
  readonly #seen = new Map<Group, number>();
  readonly #newTemplates = new Map<Group, number>();
  readonly #seenOfTerms = new Map<string, number>();
  readonly #keptTemplates = new Set<Template>();
  readonly #lastTotals = new Map<Group, Row>();
  #recent: Row[] = [];
  #recentChars = 0;
  #heading: Row | undefined;
  #step: Row | undefined;
  #after = { lines: 0, purpose: 'failure' as Purpose };
  #unended = '';
  #longLine: { chars: number } | undefined;
  #rows = 0;
  #chars = 0;
  #nextSample = 0;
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
    const level = text[0] === '#' ? /^#{1,6}(?= )/.exec(text)?.[0].length : undefined;
    const indent = level ? level - 7 : template.indent;
    while (parent && parent.indent >= indent) parent = parent.parent;
    const line = this.#longLine;
    const part = line && { from: line.chars, line };
    if (line) line.chars += text.length;
    const { stamp } = this.#reader;
    const row = {
      order: this.#rows++,
      number: this.#lines + 1,
      template,
      indent,
      parent,
      part,
      stamp,
      text,
      isKept: false,
    };
    if (template.kind !== 'blank' && template.indent <= MOST_INDENT) this.#heading = level ? detached(row) : row;
    if (template.role === 'step' || template.role === 'command') this.#step = row;

    this.#recentChars += text.length;
    if (this.#recent.push(row) > 2 * this.#recentLines || this.#recentChars > 2 * RECENT.chars) this.#latest();
    this.#keep(row, 'start');
    if (this.#after.lines-- > 0) this.#keep(row, this.#after.purpose);
    if (this.#options.keep.length > 0 && actionFor(text, this.#options) === 'keep') this.#keep(row, 'asked');
    if (this.#query) this.#search(row, this.#query);
    this.#chars += text.length + 1;
    if (this.#chars >= this.#nextSample && template.kind !== 'blank') {
      this.#nextSample = this.#chars + Math.max(SAMPLE.chars, SAMPLE.share * this.#chars);
      this.#keep(row, 'sample');
    }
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

  #search({ stamp, text }: Row, query: Query): void {
    const hits = query.hitsIn(stamp + text);
    if (hits.length === 0) return;
    const terms = hits.length === 1 ? `${hits[0]?.term}` : [...new Set(hits.map(({ term }) => term))].sort().join();
    const earlier = this.#seenOfTerms.get(terms) ?? 0;
    if (earlier >= KEPT.answers.most || this.#left.asked <= 0) return;
    this.#seenOfTerms.set(terms, earlier + 1);
    this.#keepAround(earlier < KEPT.firstAnswers.most ? KEPT.firstAnswers : KEPT.answers, 'asked');
  }

  #judge(row: Row): void {
    const { kind, grade, group, role, count, isIdentical, hits } = row.template;
    const isFailure = grade >= GRADE.report && kind !== 'totals';
    if (kind === 'totals' && (this.#lastTotals.size < MOST_TOTALS || this.#lastTotals.has(group))) {
      this.#lastTotals.set(group, detached(row));
    }
    // Inside JSON a word of failure is in quotes, where it gets no grade.
    const isTrouble = grade > 0 || ((hits & ALARM) !== 0 && row.text.startsWith('{'));
    const isSeldom = count <= KEPT.seldom.most && count <= KEPT.seldom.share * this.#rows;
    if (isSeldom && this.#keptTemplates.has(row.template)) this.#keepAround(KEPT.seldom, 'rare');
    if (!isTrouble && role !== 'job' && role !== 'clean-up' && (count > 1 || kind === 'pass')) return;

    // Repeats of one template must not use up the turn of another in its group.
    const seen = count === 1 && !isFailure ? this.#newTemplates : this.#seen;
    const earlier = seen.get(group) ?? 0;
    const isFirst = earlier < KEPT.firstFailures.most;
    const kept = isFailure ? KEPT[isFirst ? 'firstFailures' : 'failures'] : KEPT[isTrouble ? 'trouble' : 'rare'];
    const ofFailure = earlier === 0 || role === 'verdict' ? 'newFailure' : 'failure';
    const purpose = isFailure ? ofFailure : isTrouble ? 'trouble' : 'rare';
    if (earlier < kept.most && this.#left[purpose] > 0) {
      seen.set(group, earlier + 1);
      this.#keptTemplates.add(row.template);
      this.#keepAround(kept, purpose);
      if (isTrouble) this.#keep(this.#step, purpose);
    } else if (isFailure && !row.isKept && !(isIdentical && count > 1)) this.#hasMoreFailures = true;
  }

  /** Keeps the latest line with its neighbours. */
  #keepAround({ before, after }: { before: number; after: number }, purpose: Purpose): void {
    const latest = this.#recent.at(-1) as Row;
    let top = latest;
    while (top.parent && top.parent.indent >= 0 && latest.order - top.parent.order <= RECORD_LINES) top = top.parent;
    const reach = before > 0 ? Math.max(before, latest.order - top.order) : 0;
    for (const row of this.#recent.slice(-reach - 1).reverse()) this.#keep(row, purpose);
    if (after > this.#after.lines) this.#after = { lines: after, purpose };
  }

  /** With the lines that it stands under, whatever those cost. */
  #keep(first: Row | undefined, purpose: Purpose): void {
    if (this.#left[purpose] <= 0) return;
    for (let row = first; row && !row.isKept; row = row.parent) {
      row.isKept = true;
      // A copy, as V8 would take rows for long-lived if the first few thousand were, and then free none of them early.
      this.#kept.push(detached({ ...row, parent: undefined }));
      this.#left[purpose] -= row.text.length + LINE_OVERHEAD;
    }
  }
}

/** Lets go of the piece of input that its texts were sliced from. */
function detached(row: Row): Row {
  return Object.assign(row, { stamp: row.stamp && detach(row.stamp), text: detach(row.text) });
}
