import type { KeptRange } from '../contract.ts';
import { fold } from './fold.ts';
import type { Line } from './line.ts';
import { countMarker, gapMarker, labelFor } from './markers.ts';
import type { Group, Template } from './templates.ts';

export interface Style {
  readonly showsStamps: boolean;
  widthOf(line: Line): number;
  /** The repeats that the line may stand for: those of its template, those of its group too, or none. */
  countsOf(line: Line): 'identical' | 'similar' | undefined;
}

const MAX_PRINTED_GAP = 4;
const MANY_IDENTICAL = 20;

/** The kept lines, and what they cost with the markers between them. It is rendered once, at the end. */
export class Excerpt {
  readonly #lines: readonly Line[];
  readonly #total: number;
  readonly #style: Style;
  readonly #kept: Line[] = [];
  readonly #reasons = new Map<Line, string>();
  readonly #texts = new Map<Line, string>();
  /** The first kept line of each repeat, which carries its count. */
  readonly #counters = new Map<Template | Group, Line>();

  constructor(lines: readonly Line[], total: number, style: Style) {
    this.#lines = lines;
    this.#total = total;
    this.#style = style;
  }

  /** The cost of the one marker that stands for everything. */
  get emptyCost(): number {
    return this.#gapCost(undefined, undefined);
  }

  has(line: Line): boolean {
    return this.#reasons.has(line);
  }

  /** What adding these lines, which are in order and not yet kept, would add to the text. */
  costOf(lines: readonly Line[]): number {
    let cost = 0;
    let added: Line | undefined;
    for (const line of lines) {
      const at = this.#placeOf(line);
      const kept = at > 0 ? this.#kept[at - 1] : undefined;
      const next = this.#kept[at];
      const previous = added && (!kept || added.number > kept.number) ? added : kept;
      cost += this.#textOf(line).length + 1 + this.#countCost(line);
      cost += this.#gapCost(previous, line) + this.#gapCost(line, next) - this.#gapCost(previous, next);
      added = line;
    }
    return cost;
  }

  add(line: Line, reason: string): void {
    this.#kept.splice(this.#placeOf(line), 0, line);
    this.#reasons.set(line, reason);
    const repeats = this.#repeatsOf(line);
    if (repeats && line.number <= (this.#counters.get(repeats) ?? line).number) this.#counters.set(repeats, line);
  }

  /** The lines that lie alone or in twos between this kept line and the next kept ones. */
  holesBeside(line: Line): Line[] {
    const at = this.#placeOf(line);
    return [this.#heldBetween(this.#kept[at - 1], line, 2), this.#heldBetween(line, this.#kept[at + 1], 2)].flatMap(
      (hole) => hole ?? [],
    );
  }

  render(): { text: string; kept: KeptRange[]; keptLines: number } {
    const shown = new Map<Template | Group, number>();
    for (const { template } of this.#kept) {
      for (const repeats of [template, template.group]) shown.set(repeats, (shown.get(repeats) ?? 0) + 1);
    }
    const rows: string[] = [];
    const kept: KeptRange[] = [];
    let keptLines = 0;
    const print = (line: Line, row: string, reason: string): void => {
      const last = kept.at(-1);
      if (last?.to === line.number - 1 && last.reason === reason) kept[kept.length - 1] = { ...last, to: line.number };
      else kept.push({ from: line.number, to: line.number, reason });
      rows.push(row);
      keptLines += 1;
    };

    let previous: Line | undefined;
    for (const line of [...this.#kept, undefined]) {
      const [from, to] = [(previous?.number ?? 0) + 1, (line?.number ?? this.#total + 1) - 1];
      const spacing = this.#spacingBetween(previous, line);
      if (spacing) for (const blank of spacing) print(blank, blank.text, kept.at(-1)?.reason ?? 'head');
      else if (from <= to) rows.push(gapMarker(from, to));
      if (!line) break;
      const repeats = this.#repeatsOf(line);
      // Inside one report among several, a count would be read as that report's own.
      const isInReport = line.parent !== undefined || line.banner !== undefined;
      const standsForMore =
        repeats &&
        this.#counters.get(repeats) === line &&
        (shown.get(repeats) ?? 0) < (isInReport && repeats === line.template ? 2 : repeats.count);
      const count = standsForMore ? countMarker(repeats.count, repeats === line.template) : '';
      print(line, count + this.#textOf(line), this.#reasons.get(line) ?? '');
      previous = line;
    }
    return { text: rows.map((row) => `${row}\n`).join(''), kept, keptLines };
  }

  #textOf(line: Line): string {
    let text = this.#texts.get(line);
    if (text === undefined) {
      text =
        (this.#style.showsStamps && line.stamp ? line.stamp : labelFor(line.text)) +
        fold(line, this.#style.widthOf(line));
      this.#texts.set(line, text);
    }
    return text;
  }

  #repeatsOf(line: Line): Template | Group | undefined {
    const { template } = line;
    const counts = this.#style.countsOf(line);
    if (!counts) return undefined;
    // A small count of identical lines would hide a large one of similar lines.
    const isMostOfGroup =
      counts === 'identical' || 2 * template.count >= template.group.count || template.count >= MANY_IDENTICAL;
    if (template.count > 1 && template.isIdentical && isMostOfGroup) return template;
    return counts === 'similar' && template.group.count > 2 && template.group.fixedWords > 0
      ? template.group
      : undefined;
  }

  #countCost(line: Line): number {
    const repeats = this.#repeatsOf(line);
    return repeats && !this.#counters.has(repeats) ? countMarker(repeats.count, repeats === line.template).length : 0;
  }

  #gapCost(above: Line | undefined, below: Line | undefined): number {
    const from = (above?.number ?? 0) + 1;
    const to = (below?.number ?? this.#total + 1) - 1;
    if (from > to) return 0;
    const spacing = to - from < MAX_PRINTED_GAP ? this.#spacingBetween(above, below) : undefined;
    if (spacing) return spacing.reduce((chars, line) => chars + line.text.length + 1, 0);
    return gapMarker(from, to).length + 1;
  }

  /** A gap of blank lines that is shorter than its marker, and so is printed. */
  #spacingBetween(above: Line | undefined, below: Line | undefined): Line[] | undefined {
    const lines = this.#heldBetween(above, below, MAX_PRINTED_GAP);
    const isSpacing = (line: Line): boolean => line.text.length * (lines?.length ?? 0) <= 8 && !/\w/.test(line.text);
    return lines?.every((line) => isSpacing(line) && !(this.#style.showsStamps && line.stamp)) ? lines : undefined;
  }

  #heldBetween(above: Line | undefined, below: Line | undefined, most: number): Line[] | undefined {
    const from = (above?.index ?? -1) + 1;
    const to = below?.index ?? this.#lines.length;
    const count = (below?.number ?? this.#total + 1) - (above?.number ?? 0) - 1;
    return count > 0 && count <= most && count === to - from ? this.#lines.slice(from, to) : undefined;
  }

  #placeOf(line: Line): number {
    let low = 0;
    let high = this.#kept.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#kept[middle] as Line).number < line.number) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
