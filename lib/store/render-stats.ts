import { counted } from '../base/text.ts';
import type { StoreStats, UsageFigures, WholeStats } from './contract.ts';
import { DAYS_KEPT, shareOf } from './usage.ts';

const BAR_CELLS = 16;
const TOOLS_SHOWN = 15;
const WHOLE_TOOLS_SHOWN = 8;
const DAYS_SHOWN = 14;
const UNSEEN = "Results that no hook is shown, such as a host's own file reads, are in no figure.";
const NONE_WHOLE: WholeStats = { results: 0, chars: 0, byTool: [], byDay: [] };
const NO_FIGURES: UsageFigures = {
  results: 0,
  reused: 0,
  restores: 0,
  charsIn: 0,
  charsOut: 0,
  charsRestored: 0,
  charsSaved: 0,
};

/** The statistics as text for people. */
export function renderStats(stats: StoreStats): string {
  const { totals, byTool, byDay, whole = NONE_WHOLE, held, limits } = stats;
  const holding =
    `Held: ${grouped(held.entries)} of ${grouped(limits.maxEntries)} originals, ` +
    `${sized(held.bytes)} of ${sized(limits.maxBytes)}, each for ${counted(limits.ttlHours, 'hour')} after its last use`;
  if (totals.results + totals.restores + whole.results === 0)
    return `Nothing was shortened in the last ${DAYS_KEPT} days.\n${holding}\n`;

  const parts = [overview(stats, whole), toolTable(byTool), wholeTable(whole), dayTable(byDay, whole), [holding]];
  return `${parts.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

const percent = (share: number): string => `${Math.trunc(Number((100 * share).toFixed(6)))}%`;

function overview({ totals, estimatedTokensSaved }: StoreStats, whole: WholeStats): string[] {
  const { results, reused, restores, charsIn, charsOut, charsRestored, charsSaved } = totals;
  const rate = results > 0 ? `, ${Math.round((100 * restores) / results)} for every 100 shortened` : '';
  const share = percent(shareOf(totals, whole.chars));
  return [
    `Characters, last ${DAYS_KEPT} days`,
    ...aligned([
      ['  seen', grouped(charsIn + whole.chars), counted(results + whole.results, 'result')],
      ['  passed whole', grouped(whole.chars), counted(whole.results, 'result')],
      ['  shortened', grouped(charsIn), `${counted(results, 'result')}, ${reused} of them reused`],
      ['    to', grouped(charsOut), ''],
      ['  restored', grouped(charsRestored), `${counted(restores, 'restore')}${rate}`],
      [
        '  net saved',
        grouped(charsSaved),
        `${share} of all seen, an estimated ${grouped(estimatedTokensSaved)} tokens`,
      ],
    ]),
    UNSEEN,
  ];
}

function toolTable(byTool: StoreStats['byTool']): string[] {
  if (byTool.length === 0) return [];
  const shown = byTool.slice(0, TOOLS_SHOWN);
  const largest = Math.max(1, ...shown.map(({ charsSaved }) => charsSaved));
  const rows = shown.map(({ tool, results, restores, charsIn, charsOut, charsRestored, charsSaved }) => [
    tool,
    ...[results, restores, charsIn, charsOut, charsRestored, charsSaved].map(grouped),
    bar(charsSaved / largest),
  ]);
  return [
    ...aligned([['Shortened', 'Results', 'Restores', 'In', 'Out', 'Restored', 'Net saved', ''], ...rows]),
    ...leftOut(byTool.length - shown.length, 'smaller tool'),
  ];
}

function wholeTable({ byTool }: WholeStats): string[] {
  if (byTool.length === 0) return [];
  const shown = byTool.slice(0, WHOLE_TOOLS_SHOWN);
  const largest = Math.max(1, ...shown.map(({ chars }) => chars));
  const rows = shown.map(({ tool, results, chars }) => [tool, grouped(results), grouped(chars), bar(chars / largest)]);
  return [
    ...aligned([['Passed whole', 'Results', 'Characters', ''], ...rows]),
    ...leftOut(byTool.length - shown.length, 'smaller tool'),
  ];
}

function dayTable(byDay: StoreStats['byDay'], whole: WholeStats): string[] {
  const days = [...new Set([...byDay, ...whole.byDay].map(({ day }) => day))].sort();
  const rows = days.slice(-DAYS_SHOWN).map((day) => {
    const figures = byDay.find((row) => row.day === day) ?? NO_FIGURES;
    const { results, chars } = whole.byDay.find((row) => row.day === day) ?? NONE_WHOLE;
    const share = shareOf(figures, chars);
    const counts = [figures.results + results, figures.charsIn + chars, chars, figures.charsSaved];
    return [day, ...counts.map(grouped), percent(share), bar(share)];
  });
  return [
    ...aligned([['Day (UTC)', 'Results', 'Seen', 'Passed whole', 'Net saved', 'Share', ''], ...rows]),
    ...leftOut(days.length - rows.length, 'earlier day'),
  ];
}

const bar = (share: number): string => '█'.repeat(Math.max(0, Math.ceil(BAR_CELLS * share)));

function leftOut(count: number, noun: string): string[] {
  return count > 0 ? [`and ${counted(count, noun)}; trc stats --json lists all`] : [];
}

/** The first and last columns are words, and those between them are numbers. */
export function aligned(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const padded = (cell: string, column: number, row: readonly string[]): string => {
    if (column === row.length - 1) return cell;
    return column === 0 ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  };
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

function grouped(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function sized(bytes: number): string {
  const units = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = units.findLastIndex((_, at) => at === 0 || bytes >= 1024 ** at);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}
