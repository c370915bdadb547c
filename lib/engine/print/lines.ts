// Prints lines, with a marker for each gap.
import { countUpTo, sumOf } from '../../base/lists.ts';
import { counted, countLineEnds } from '../../base/text.ts';
import type { Around, Fitted, KeptRange, MatchedUnit } from '../contract.ts';
import { isPart, type Line, type Lines } from '../input/lines.ts';
import { columnsBefore } from '../input/stamps.ts';
import type { Header, Page, Tally } from '../page.ts';
import { foldMarker, gapMarker, labelFor, prefixMarker } from './markers.ts';
import { bestPrefixes, prefixesOf, savingOf } from './prefixes.ts';

/** How one family's lines are printed. */
export interface Style<L extends Line> {
  readonly hidesStamps?: boolean;
  /** What follows the stamp, whole or folded. */
  textOf(line: L): string;
  repeatsOf?(line: L): Repeats | undefined;
  /** What lies between two kept lines, in a few words, where that is known. */
  describeGap?(above: L | undefined, below: L | undefined): string | undefined;
}

/** The lines that one stands for. The first of them that is shown carries the marker. */
export interface Repeats {
  readonly of: object;
  readonly marker: string;
  /** With so many of them shown, the marker is not. */
  readonly needlessAt: number;
}

/** No gap marker is longer than this. */
const MARKER_CHARS = 24;
/** Under this share of the text, what prefixes save is not worth their markers. */
const LEAST_PREFIX_SAVING = 0.1;

/** A price depends only on which lines are kept, never on the order in which they came, so prices add up to the text. */
export class LinePage<L extends Line> implements Page<L> {
  readonly #lines: readonly L[];
  readonly #total: number;
  readonly #style: Style<L>;
  readonly #around: Around;
  /** How many lines of the original stand before and after ours. */
  readonly #outer: { readonly before: number; readonly after: number };
  readonly #kept: L[] = [];
  readonly #reasons = new Map<L, string>();
  readonly #texts = new Map<L, string>();
  readonly #options = new Map<L, readonly string[]>();
  /** How many lines of each repeat are kept. */
  readonly #repeats = new Map<object, number>();
  /** The lines that were printed at the last `compact`, and the prefix that it gave each. */
  #compacted: { readonly lines: readonly L[]; readonly prefixes: readonly string[] } | undefined;

  constructor(
    { lines, totalLines, options }: Pick<Lines<L>, 'lines' | 'totalLines'> & Partial<Lines<L>>,
    style: Style<L>,
  ) {
    const { before = '', after = '' } = options?.around ?? {};
    this.#around = { before, after };
    this.#outer = { before: countLineEnds(before), after: after === '' ? 0 : countLineEnds(after.slice(0, -1)) + 1 };
    this.#lines = lines;
    this.#total = totalLines;
    this.#style = style;
  }

  get emptyChars(): number {
    return 1 + this.#around.before.length + this.#around.after.length + this.#costBetween(undefined, undefined);
  }

  get widestTally(): Tally {
    return this.#tally(this.#total, this.#total);
  }

  has(line: L): boolean {
    return this.#reasons.has(line);
  }

  costOf(lines: readonly L[]): number {
    let cost = 0;
    let added: L | undefined;
    let counts: Set<object> | undefined;
    for (const line of lines) {
      if (this.has(line)) continue;
      const at = placeOf(line, this.#kept);
      const kept = at > 0 ? this.#kept[at - 1] : undefined;
      const next = this.#kept[at];
      const previous = added && (!kept || added.index > kept.index) ? added : kept;
      cost += this.#printed(line).length;
      cost += this.#costBetween(previous, line) + this.#costBetween(line, next) - this.#costBetween(previous, next);
      const repeats = this.#style.repeatsOf?.(line);
      if (repeats && !this.#repeats.has(repeats.of) && !counts?.has(repeats.of)) {
        counts = (counts ?? new Set<object>()).add(repeats.of);
        cost += repeats.marker.length;
      }
      added = line;
    }
    return cost;
  }

  add(lines: readonly L[], reasonOf: (line: L) => string): void {
    for (const line of lines) {
      if (this.has(line)) continue;
      this.#kept.splice(placeOf(line, this.#kept), 0, line);
      this.#reasons.set(line, reasonOf(line));
      const repeats = this.#style.repeatsOf?.(line);
      if (repeats) this.#repeats.set(repeats.of, (this.#repeats.get(repeats.of) ?? 0) + 1);
    }
  }

  /** Moves what the kept lines start with into `[prefix …]` markers. */
  compact(): number {
    const lines = this.#printedLines();
    const prefixes = bestPrefixes(lines.map((line) => this.#optionsOf(line)));
    const freed = savingOf(prefixes) - savingOf(lines.map((line) => this.#prefixOf(line)));
    if (freed <= (this.#compacted ? 0 : LEAST_PREFIX_SAVING * sumOf(lines, (line) => this.#textOf(line).length + 1)))
      return 0;
    this.#compacted = { lines, prefixes };
    return freed;
  }

  print(header: Header, headerRoom: number): Pick<Fitted, 'text' | 'kept'> {
    const freed = this.compact();
    const lines = this.#printedLines();
    const marked = new Set<object>();
    let text = this.#around.before;
    lines.forEach((line, at) => {
      const repeats = this.has(line) ? this.#style.repeatsOf?.(line) : undefined;
      const standsForMore =
        repeats && !marked.has(repeats.of) && (this.#repeats.get(repeats.of) ?? 0) < repeats.needlessAt;
      if (repeats) marked.add(repeats.of);
      text += this.#markersBetween(lines[at - 1], line) + (standsForMore ? repeats.marker : '') + this.#printed(line);
    });
    text += this.#markersBetween(lines.at(-1), undefined) + this.#around.after;

    const isFolded = (line: L, at: number): boolean =>
      !this.#textOf(line).endsWith(line.whole) ||
      foldsBetween(lines[at - 1], line)[1] + foldsBetween(line, lines[at + 1])[0] > 0;
    const countLines = (some: readonly L[]): number => new Set(some.map(({ number }) => number)).size;
    const first = header(this.#tally(countLines(lines), countLines(lines.filter(isFolded))), headerRoom + freed);
    return { text: first ? `${first}\n${text}` : text, kept: this.#rangesOf(lines) };
  }

  printHeader(header: Header, budget: number): string {
    return `${header(this.#tally(0, 0), budget - 1)}\n`;
  }

  /** With the parts of one long line joined again. */
  printAlone(): MatchedUnit {
    const rows: { number: number; text: string }[] = [];
    const folded = (chars: number): string => (chars > 0 ? foldMarker(chars) : '');
    this.#kept.forEach((line, at, kept) => {
      const { number, stamp, before } = line;
      if (kept[at - 1]?.number !== number) rows.push({ number, text: folded(before) });
      const [after] = foldsBetween(line, kept[at + 1]);
      (rows.at(-1) as { text: string }).text += stamp + this.#style.textOf(line) + folded(after);
    });
    return { lines: rows };
  }

  /** "Kept 2 of 2 lines" would read as if nothing were missing. */
  #tally(keptLines: number, foldedLines: number): Tally {
    const outer = this.#outer.before + this.#outer.after;
    const all = counted(this.#total + outer, 'line');
    const whole = foldedLines > 0 ? `${all}, ${foldedLines} in part` : `all ${all}`;
    return {
      kept: keptLines < this.#total ? `kept ${keptLines + outer} of ${all}` : whole,
      selectors: this.#total === 1 ? 'bytes' : 'lines',
    };
  }

  #rangesOf(lines: readonly L[]): KeptRange[] {
    const { before, after } = this.#outer;
    const ranges: KeptRange[] = before > 0 ? [{ from: 1, to: before, reason: 'protected' }] : [];
    for (const line of lines) {
      const [number, reason] = [before + line.number, this.#reasons.get(line) ?? ranges.at(-1)?.reason ?? 'head'];
      if (ranges.at(-1)?.to !== number) addRange(ranges, { from: number, to: number, reason });
    }
    const end = before + this.#total;
    if (after > 0) ranges.push({ from: end + 1, to: end + after, reason: 'protected' });
    return ranges;
  }

  // A line's own text

  /** As it would be printed with no prefix. */
  #textOf(line: L): string {
    let text = this.#texts.get(line);
    if (text === undefined) {
      const lead = this.#leadOf(line);
      text = (line.before > 0 ? '' : labelFor(lead + line.text)) + lead + this.#style.textOf(line);
      this.#texts.set(line, text);
    }
    return text;
  }

  #leadOf({ stamp }: L): string {
    return this.#style.hidesStamps ? columnsBefore(stamp) : stamp;
  }

  #printed(line: L): string {
    return this.#textOf(line).slice(this.#prefixOf(line).length);
  }

  /** The prefixes that a line may stand under. What is left of it must not look like a marker. */
  #optionsOf(line: L): readonly string[] {
    let options = this.#options.get(line);
    if (!options) {
      const [text, lead] = [this.#textOf(line), this.#leadOf(line)];
      const own = isPart(line) ? [] : prefixesOf(line.text).map((prefix) => lead + prefix);
      options = [columnsBefore(line.stamp), ...own].filter(
        (prefix) => prefix !== '' && text.startsWith(prefix) && labelFor(text.slice(prefix.length)) === '',
      );
      this.#options.set(line, options);
    }
    return options;
  }

  /** A line that came after the last `compact` joins a neighbour's prefix if it can. A job's name is always a prefix. */
  #prefixOf(line: L | undefined): string {
    if (!line || (!this.#compacted && line.stamp === '')) return '';
    const { lines = [], prefixes = [] } = this.#compacted ?? {};
    const at = placeOf(line, lines);
    if (lines[at] === line) return prefixes[at] as string;
    const options = this.#optionsOf(line);
    const joined = [prefixes[at - 1], prefixes[at], columnsBefore(line.stamp)];
    return joined.find((prefix) => prefix !== undefined && options.includes(prefix)) ?? '';
  }

  // What stands between two lines. `undefined` is the start or the end of the input.

  #costBetween(above: L | undefined, below: L | undefined): number {
    let [cost, previous] = [0, above];
    for (const line of this.#shortGap(above, below)) {
      cost += this.#markersBetween(previous, line).length + this.#printed(line).length;
      previous = line;
    }
    return cost + this.#markersBetween(previous, below).length;
  }

  /** All that is printed from the end of one line's text to the start of the next, the line end included. */
  #markersBetween(above: L | undefined, below: L | undefined): string {
    const [after, before] = foldsBetween(above, below);
    let markers = after > 0 ? foldMarker(after) : '';
    if (above && above.number === below?.number) return markers;
    if (above) markers += '\n';
    const [from, to] = [(above?.number ?? 0) + 1, (below?.number ?? this.#total + 1) - 1];
    if (from <= to)
      markers += `${gapMarker(from + this.#outer.before, to + this.#outer.before, this.#style.describeGap?.(above, below))}\n`;
    const prefix = this.#prefixOf(below);
    if (prefix !== this.#prefixOf(above)) markers += `${prefixMarker(prefix)}\n`;
    return before > 0 ? markers + foldMarker(before) : markers;
  }

  /** The lines of a gap that is no longer than its marker, and so is printed. */
  #shortGap(above: L | undefined, below: L | undefined): readonly L[] {
    const [from, to] = [(above?.index ?? -1) + 1, below?.index ?? this.#lines.length];
    if (to <= from || to - from > MARKER_CHARS) return [];
    let chars = -1;
    for (let at = from; at <= to; at += 1) {
      const line = this.#lines[at];
      if (line && at < to) chars += this.#leadOf(line).length + line.whole.length + 1;
      if (chars > MARKER_CHARS || !this.#areNeighbours(this.#lines[at - 1], line)) return [];
    }
    const lines = this.#lines.slice(from, to);
    const [first, last] = [lines[0] as L, lines.at(-1) as L];
    return chars < (isPart(first) ? foldMarker(chars) : gapMarker(first.number, last.number)).length ? lines : [];
  }

  /** The kept lines, and those of the short gaps between them. */
  #printedLines(): L[] {
    const kept = this.#kept;
    return [
      ...kept.flatMap((line, at) => [...this.#shortGap(kept[at - 1], line), line]),
      ...this.#shortGap(kept.at(-1), undefined),
    ];
  }

  /** Whether nothing was dropped or thinned out between two lines. */
  #areNeighbours(above: L | undefined, below: L | undefined): boolean {
    const distance = (below?.number ?? this.#total + 1) - (above?.number ?? 0);
    return distance <= 1 && foldsBetween(above, below).every((chars) => chars === 0);
  }
}

/** Adds a range to those before it, as part of the last one if it can. */
export function addRange(ranges: KeptRange[], range: KeptRange): void {
  const last = ranges.at(-1);
  if (last?.reason === range.reason && last.to + 1 === range.from)
    ranges[ranges.length - 1] = { ...last, to: range.to };
  else ranges.push(range);
}

/** Between parts of long lines: the characters left out after the one and before the other. */
function foldsBetween(above: Line | undefined, below: Line | undefined): readonly [after: number, before: number] {
  if (above && above.number === below?.number) return [below.before - above.before - above.whole.length, 0];
  return [above?.after ?? 0, below?.before ?? 0];
}

/** Where a line stands, or would stand, among lines in order. */
function placeOf(line: Line, lines: readonly Line[]): number {
  return countUpTo(lines, ({ index }) => index < line.index);
}
