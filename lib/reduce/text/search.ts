// Looks for a query in a log as it streams by. A log may be huge, so one regular expression runs over each piece of
// input, and only the lines where it finds something are looked at.
import { endOf } from '../../base/text.ts';
import type { Query } from '../query/query.ts';
import { Ranking, TermCounts } from '../query/ranking.ts';
import { heldTextOf, type SearchResult } from './answers.ts';
import type { ScannedLine } from './line.ts';

/** So many lines of the sample, evenly spread, tell which terms are common. They are looked at in any case. */
const SAMPLED_LINES = 1000;
/** A term that more of the lines hold is not worth a look at each of them. */
const COMMON_SHARE = 0.02;
/** Common terms may be rare together. The rarest of them is looked for if it is in no more lines than this. */
const MOST_SHARE_FOR_COMBINATIONS = 0.12;
/** A short log is searched for every term. */
const LEAST_CHARS_TO_SKIP_TERMS = 2 ** 19;
/** No term is longer, so this much of a piece's end is enough to find one that goes on in the next. */
const OVERLAP_CHARS = 256;
/** The most lines that come with a hit for standing under it, as a trace does under its error. */
const MAX_LINES_BELOW = 30;
/** A longer line is not marked down any further. */
const MOST_COUNTED_CHARS = 1000;

export class LogSearch {
  readonly #query: Query;
  readonly #ranking: Ranking<ScannedLine[]>;
  /** For each term that is too common to look for, the share of lines that hold it. 0 for the others. */
  readonly #commonShares: readonly number[];
  readonly #pattern: RegExp;
  readonly #sampled: ReadonlySet<number>;
  readonly #sampleLines: number;
  readonly #usualLineChars: number;
  /** The numbers of the lines to look at, and how many of those are done. */
  #marked: number[] = [];
  #next = 0;
  #lineEnds = 0;
  #overlap = '';
  #skipped = 0;
  #open: ScannedLine[] | undefined;

  constructor(query: Query, sample: string, most: number) {
    this.#query = query;
    this.#ranking = new Ranking(query, most);
    const lines = sample.slice(0, 2 * LEAST_CHARS_TO_SKIP_TERMS).split('\n');
    const step = sample.length < LEAST_CHARS_TO_SKIP_TERMS ? 0 : Math.max(1, lines.length / SAMPLED_LINES);
    const indexes = Array.from({ length: step && lines.length / step }, (_, at) => Math.floor(at * step));
    this.#sampled = new Set(indexes.map((index) => index + 1));
    this.#sampleLines = lines.length;
    this.#usualLineChars = Math.min(sample.length / lines.length, MOST_COUNTED_CHARS);
    this.#commonShares = commonShares(
      query,
      indexes.map((index) => lines[index] as string),
    );
    this.#pattern = query.patternFor((term) => !this.#commonShares[term]);
  }

  /** Call it with each piece before the scanner gets that piece. */
  push(piece: string): void {
    const [pattern, overlap] = [this.#pattern, this.#overlap];
    this.#marked = this.#marked.slice(this.#next);
    this.#next = 0;
    pattern.lastIndex = 0;
    if (pattern.test(overlap + piece.slice(0, OVERLAP_CHARS).replace(/\n.*/s, '')))
      this.#marked.push(this.#lineEnds + 1);

    let lineEnd = piece.indexOf('\n');
    pattern.lastIndex = 0;
    for (let isFound = true; isFound && pattern.lastIndex < piece.length; ) {
      isFound = pattern.test(piece);
      const reached = isFound ? pattern.lastIndex : piece.length;
      for (; lineEnd >= 0 && lineEnd < reached; lineEnd = piece.indexOf('\n', lineEnd + 1)) this.#lineEnds += 1;
      if (isFound) this.#marked.push(this.#lineEnds + 1);
      if (lineEnd < 0) break;
      pattern.lastIndex = lineEnd;
    }
    const lastEnd = piece.lastIndexOf('\n');
    this.#overlap = endOf(lastEnd < 0 ? overlap + piece : piece.slice(lastEnd + 1), OVERLAP_CHARS);
  }

  add(line: ScannedLine): void {
    if (this.#open) this.#extend(this.#open, line);
    while ((this.#marked[this.#next] ?? Infinity) < line.number) this.#next += 1;
    if (
      this.#marked[this.#next] !== line.number &&
      !(line.number <= this.#sampleLines && this.#sampled.has(line.number))
    ) {
      this.#skipped += 1;
      return;
    }
    this.#countSkipped();
    const text = line.stamp + heldTextOf(line);
    this.#ranking.add(new TermCounts().add(this.#query.hitsIn(text), Math.min(text.length, MOST_COUNTED_CHARS)), () => {
      line.detach();
      this.#open = [line];
      return this.#open;
    });
  }

  finish(): SearchResult<ScannedLine> {
    this.#countSkipped();
    return { query: this.#query, ranking: this.#ranking, units: this.#ranking.best() };
  }

  #extend(unit: ScannedLine[], line: ScannedLine): void {
    const [top] = unit;
    let above = line.parent;
    while (above && above !== top) above = above.parent;
    const isBelow = above !== undefined || line.banner === top || line.template.kind === 'blank';
    if (!isBelow || unit.length > MAX_LINES_BELOW) this.#open = undefined;
    else if (line.template.kind !== 'blank') {
      line.detach();
      unit.push(line);
    }
  }

  #countSkipped(): void {
    this.#ranking.addUnread(this.#skipped, this.#skipped * this.#usualLineChars, this.#commonShares);
    this.#skipped = 0;
  }
}

function commonShares(query: Query, lines: readonly string[]): number[] {
  const shares = query.weights.map(() => 0);
  for (const line of lines) {
    const terms = new Set(query.hitsIn(line.slice(0, MOST_COUNTED_CHARS)).map(({ term }) => term));
    for (const term of terms) shares[term] = (shares[term] as number) + 1 / lines.length;
  }
  const common = shares.slice(0, query.termCount).filter((share) => share > COMMON_SHARE);
  const sought = common.length > 1 ? Math.min(...common, MOST_SHARE_FOR_COMBINATIONS) : COMMON_SHARE;
  return shares.map((share) => (share > sought ? share : 0));
}
