import { countUpTo } from '../../base/sorted.ts';
import type { KeptRange } from '../contract.ts';
import { fold } from './fold.ts';
import type { Line } from './line.ts';
import { countMarker, foldMarker, gapMarker, labelFor, prefixMarker } from './markers.ts';
import { bestPrefixes, prefixesOf, savingOf } from './prefixes.ts';
import { columnsBefore } from './stamps.ts';
import type { Survey } from './survey.ts';
import type { Group, Template } from './templates.ts';

export interface Style {
  readonly showsStamps: boolean;
  widthOf(line: Line): number;
  /** The repeats that the line may stand for: those of its template, those of its group too, or none. */
  countsOf(line: Line): 'identical' | 'similar' | undefined;
  /** In place of the usual fold, which looks for a failure. */
  fold?(line: Line, width: number): string;
  /** What lies between two kept lines, in a few words, where that is known. */
  describeGap?(above: Line | undefined, below: Line | undefined): string | undefined;
}

export interface Rendered {
  readonly text: string;
  readonly kept: KeptRange[];
  readonly keptLines: number;
  /** Of the kept lines, those that are not whole. */
  readonly foldedLines: number;
}

const LINES_PER_TIME_CHECK = 256;
const MANY_IDENTICAL = 20;
/** No gap marker is longer than this. */
const MARKER_CHARS = 24;
/** Under this share of the text, what prefixes save is not worth their markers. */
const LEAST_PREFIX_SAVING = 0.1;

/**
 * The kept lines, and what they cost with the markers between them. It is rendered once, at the end.
 *
 * A price depends only on which lines are kept, never on the order in which they came, so prices add up to the text.
 */
export class Excerpt {
  readonly #lines: readonly Line[];
  readonly #total: number;
  readonly #style: Style;
  readonly #checkTime: () => void;
  #priced = 0;
  readonly #kept: Line[] = [];
  readonly #reasons = new Map<Line, string>();
  readonly #texts = new Map<Line, string>();
  readonly #options = new Map<Line, readonly string[]>();
  /** The first kept line of each repeat, which carries its count. */
  readonly #counters = new Map<Template | Group, Line>();
  /** The lines that were printed at the last `compact`, and the prefix that it gave each. */
  #compacted: { readonly lines: readonly Line[]; readonly prefixes: readonly string[] } | undefined;
  #showsLeads: boolean | undefined;

  constructor({ lines, totalLines, options }: Survey, style: Style) {
    this.#lines = lines;
    this.#total = totalLines;
    this.#checkTime = options.checkTime;
    this.#style = style;
  }

  /** The cost of the one marker that stands for everything. */
  get emptyCost(): number {
    return this.#costBetween(undefined, undefined);
  }

  has(line: Line): boolean {
    return this.#reasons.has(line);
  }

  /** What adding these lines, which are in order and not yet kept, would add to the text. */
  costOf(lines: readonly Line[]): number {
    let cost = 0;
    let added: Line | undefined;
    for (const line of lines) {
      // Every way of choosing prices lines here, so this stops any of them.
      if (this.#priced++ % LINES_PER_TIME_CHECK === 0) this.#checkTime();
      const at = placeOf(line, this.#kept);
      const kept = at > 0 ? this.#kept[at - 1] : undefined;
      const next = this.#kept[at];
      const previous = added && (!kept || added.index > kept.index) ? added : kept;
      cost += this.#printed(line).length + this.#countCost(line);
      cost += this.#costBetween(previous, line) + this.#costBetween(line, next) - this.#costBetween(previous, next);
      added = line;
    }
    return cost;
  }

  add(line: Line, reason: string): void {
    this.#kept.splice(placeOf(line, this.#kept), 0, line);
    this.#reasons.set(line, reason);
    const repeats = this.#repeatsOf(line);
    if (repeats && line.number <= (this.#counters.get(repeats) ?? line).number) this.#counters.set(repeats, line);
  }

  /** The lines that lie alone or in twos between this kept line and the next kept ones. */
  holesBeside(line: Line): Line[] {
    const at = placeOf(line, this.#kept);
    return [this.#heldBetween(this.#kept[at - 1], line, 2), this.#heldBetween(line, this.#kept[at + 1], 2)].flatMap(
      (hole) => hole ?? [],
    );
  }

  /** Moves what the kept lines start with into `[prefix …]` markers, and returns the characters that this frees. */
  compact(): number {
    const lines = this.#printedLines();
    const prefixes = bestPrefixes(lines.map((line) => this.#optionsOf(line)));
    const freed = savingOf(prefixes) - savingOf(lines.map((line) => this.#prefixOf(line)));
    const chars = lines.reduce((sum, line) => sum + this.#textOf(line).length + 1, 0);
    if (freed <= (this.#compacted ? 0 : LEAST_PREFIX_SAVING * chars)) return 0;
    this.#compacted = { lines, prefixes };
    return freed;
  }

  render(): Rendered {
    this.compact();
    const shown = new Map<Template | Group, number>();
    for (const { template } of this.#kept) {
      for (const repeats of [template, template.group]) shown.set(repeats, (shown.get(repeats) ?? 0) + 1);
    }
    const lines = this.#printedLines();
    let text = '';
    lines.forEach((line, at) => {
      const repeats = this.#repeatsOf(line);
      // Inside one report among several, a count would be read as that report's own.
      const isInReport = line.parent !== undefined || line.banner !== undefined;
      const standsForMore =
        repeats &&
        this.#counters.get(repeats) === line &&
        (shown.get(repeats) ?? 0) < (isInReport && repeats === line.template ? 2 : repeats.count);
      const count = standsForMore ? this.#countMarker(line, repeats) : '';
      text += this.#markersBetween(lines[at - 1], line) + count + this.#printed(line);
    });
    text += this.#markersBetween(lines.at(-1), undefined);

    const isFolded = (line: Line, at: number): boolean =>
      !this.#textOf(line).endsWith(line.text) ||
      foldsBetween(lines[at - 1], line)[1] + foldsBetween(line, lines[at + 1])[0] > 0;
    const countLines = (some: readonly Line[]): number => new Set(some.map(({ number }) => number)).size;
    return {
      text,
      kept: this.#rangesOf(lines),
      keptLines: countLines(lines),
      foldedLines: countLines(lines.filter((line, at) => line.overflow || isFolded(line, at))),
    };
  }

  #rangesOf(lines: readonly Line[]): KeptRange[] {
    const ranges: KeptRange[] = [];
    for (const line of lines) {
      const last = ranges.at(-1);
      const reason = this.#reasons.get(line) ?? last?.reason ?? 'head';
      if (last?.to === line.number) continue;
      if (last?.to === line.number - 1 && last.reason === reason)
        ranges[ranges.length - 1] = { ...last, to: line.number };
      else ranges.push({ from: line.number, to: line.number, reason });
    }
    return ranges;
  }

  // A line's own text

  /** As it would be printed with no prefix. */
  #textOf(line: Line): string {
    let text = this.#texts.get(line);
    if (text === undefined) {
      const lead = this.#leadOf(line);
      const label = line.part?.from ? '' : labelFor(lead + line.text);
      text = label + lead + (this.#style.fold ?? fold)(line, this.#style.widthOf(line));
      this.#texts.set(line, text);
    }
    return text;
  }

  #leadOf({ stamp }: Line): string {
    return this.#style.showsStamps ? stamp : columnsBefore(stamp);
  }

  #printed(line: Line): string {
    return this.#textOf(line).slice(this.#prefixOf(line).length);
  }

  /** The prefixes that a line may stand under. What is left of it must not look like a marker. */
  #optionsOf(line: Line): readonly string[] {
    let options = this.#options.get(line);
    if (!options) {
      const [text, lead] = [this.#textOf(line), this.#leadOf(line)];
      const own = line.part ? [] : prefixesOf(line.text).map((prefix) => lead + prefix);
      options = [columnsBefore(line.stamp), ...own].filter(
        (prefix) => prefix !== '' && text.startsWith(prefix) && labelFor(text.slice(prefix.length)) === '',
      );
      this.#options.set(line, options);
    }
    return options;
  }

  /** A line that came after the last `compact` joins a neighbour's prefix if it can. A job's name is always a prefix. */
  #prefixOf(line: Line | undefined): string {
    if (!line || (!this.#compacted && line.stamp === '')) return '';
    const { lines = [], prefixes = [] } = this.#compacted ?? {};
    const at = placeOf(line, lines);
    if (lines[at] === line) return prefixes[at] as string;
    const options = this.#optionsOf(line);
    const joined = [prefixes[at - 1], prefixes[at], columnsBefore(line.stamp)];
    return joined.find((prefix) => prefix !== undefined && options.includes(prefix)) ?? '';
  }

  // Counts of repeats

  #repeatsOf(line: Line): Template | Group | undefined {
    const { template } = line;
    const counts = this.#style.countsOf(line);
    if (!counts) return undefined;
    // A small count of identical lines would hide a large one of similar lines.
    const isMostOfGroup =
      counts === 'identical' ||
      2 * template.count >= template.group.count ||
      (template.count >= MANY_IDENTICAL && !template.isPlaced);
    if (template.count > 1 && template.isIdentical && isMostOfGroup) return template;
    return counts === 'similar' && template.group.count > (template.isPlaced ? 1 : 2) && template.group.fixedWords > 0
      ? template.group
      : undefined;
  }

  /** Lines are compared without their times and job names, so with those they are only similar. */
  #countMarker(line: Line, repeats: Template | Group): string {
    this.#showsLeads ??= this.#lines.some((other) => this.#leadOf(other) !== '');
    if (repeats === line.template) return countMarker(repeats.count, this.#showsLeads ? 'similar' : undefined);
    return countMarker(repeats.count, line.template.group.isOfRule ? 'of this rule' : 'similar');
  }

  #countCost(line: Line): number {
    const repeats = this.#repeatsOf(line);
    return repeats && !this.#counters.has(repeats) ? this.#countMarker(line, repeats).length : 0;
  }

  // What stands between two lines. `undefined` is the start or the end of the input.

  #costBetween(above: Line | undefined, below: Line | undefined): number {
    let [cost, previous] = [0, above];
    for (const line of this.#shortGap(above, below)) {
      cost += this.#markersBetween(previous, line).length + this.#printed(line).length;
      previous = line;
    }
    return cost + this.#markersBetween(previous, below).length;
  }

  /** All that is printed from the end of one line's text to the start of the next, the line end included. */
  #markersBetween(above: Line | undefined, below: Line | undefined): string {
    const [after, before] = foldsBetween(above, below);
    let markers = after > 0 ? foldMarker(after) : '';
    if (above && above.number === below?.number) return markers;
    if (above) markers += '\n';
    const [from, to] = [(above?.number ?? 0) + 1, (below?.number ?? this.#total + 1) - 1];
    if (from <= to) markers += `${gapMarker(from, to, this.#style.describeGap?.(above, below))}\n`;
    const prefix = this.#prefixOf(below);
    if (prefix !== this.#prefixOf(above)) markers += `${prefixMarker(prefix)}\n`;
    return before > 0 ? markers + foldMarker(before) : markers;
  }

  /** The lines of a gap that is no longer than its marker, and so is printed. */
  #shortGap(above: Line | undefined, below: Line | undefined): readonly Line[] {
    const lines = this.#heldBetween(above, below, MARKER_CHARS);
    const [first, last] = [lines?.[0], lines?.at(-1)];
    if (!lines || !first || !last) return [];
    let chars = -1;
    for (const line of lines) {
      chars += this.#leadOf(line).length + line.text.length + 1;
      if (chars > MARKER_CHARS) return [];
    }
    return chars < (first.part ? foldMarker(chars) : gapMarker(first.number, last.number)).length ? lines : [];
  }

  /** The kept lines, and those of the short gaps between them. */
  #printedLines(): Line[] {
    const kept = this.#kept;
    return [
      ...kept.flatMap((line, at) => [...this.#shortGap(kept[at - 1], line), line]),
      ...this.#shortGap(kept.at(-1), undefined),
    ];
  }

  /** The lines between two, if there are at most `most` and all of them are held. */
  #heldBetween(above: Line | undefined, below: Line | undefined, most: number): Line[] | undefined {
    const from = (above?.index ?? -1) + 1;
    const to = below?.index ?? this.#lines.length;
    if (to <= from || to - from > most) return undefined;
    for (let at = from; at <= to; at += 1) {
      if (!this.#areNeighbours(this.#lines[at - 1], this.#lines[at])) return undefined;
    }
    return this.#lines.slice(from, to);
  }

  #areNeighbours(above: Line | undefined, below: Line | undefined): boolean {
    const distance = (below?.number ?? this.#total + 1) - (above?.number ?? 0);
    return distance <= 1 && foldsBetween(above, below).every((chars) => chars === 0);
  }
}

/** Between parts of long lines: the characters left out after the one and before the other. */
function foldsBetween(above: Line | undefined, below: Line | undefined): readonly [after: number, before: number] {
  const [upper, lower] = [above?.part, below?.part];
  if (upper && upper.whole === lower?.whole) return [lower.from - upper.to, 0];
  return [upper ? upper.whole.chars - upper.to : 0, lower?.from ?? 0];
}

/** Where a line stands, or would stand, among lines in order. */
function placeOf(line: Line, lines: readonly Line[]): number {
  return countUpTo(lines, ({ index }) => index < line.index);
}
