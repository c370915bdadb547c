import { counted } from '../base/text.ts';
import type { StoreStats, UsageFigures } from './contract.ts';
import { DAYS_KEPT } from './usage.ts';

const BAR_CELLS = 16;
const TOOLS_SHOWN = 15;
const DAYS_SHOWN = 14;

type NamedFigures = readonly [name: string, figures: UsageFigures];

/** The statistics as text for people. */
export function renderStats(stats: StoreStats): string {
  const { totals, byTool, byDay, held, limits } = stats;
  const holding =
    `Held: ${grouped(held.entries)} of ${grouped(limits.maxEntries)} originals, ` +
    `${sized(held.bytes)} of ${sized(limits.maxBytes)}, each for ${counted(limits.ttlHours, 'hour')} after its last use`;
  if (totals.results + totals.restores === 0)
    return `Nothing was shortened in the last ${DAYS_KEPT} days.\n${holding}\n`;

  const tools = byTool.slice(0, TOOLS_SHOWN).map((figures): NamedFigures => [figures.tool, figures]);
  const days = byDay.slice(-DAYS_SHOWN).map((figures): NamedFigures => [figures.day, figures]);
  const parts = [
    overview(stats),
    [...table('Tool', tools), ...leftOut(byTool.length - tools.length, 'smaller tool')],
    [...table('Day (UTC)', days), ...leftOut(byDay.length - days.length, 'earlier day')],
    [holding],
  ];
  return `${parts.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function overview({ totals, estimatedTokensSaved }: StoreStats): string[] {
  const { results, reused, restores, charsIn, charsOut, charsRestored, charsSaved } = totals;
  const rate = results > 0 ? `, ${Math.round((100 * restores) / results)} for every 100 results` : '';
  const share = charsIn > 0 ? `${Math.trunc((100 * charsSaved) / charsIn)}%, ` : '';
  return [
    `Characters, last ${DAYS_KEPT} days`,
    ...aligned([
      ['  in', grouped(charsIn), `${counted(results, 'result')}, ${reused} of them reused`],
      ['  out', grouped(charsOut), ''],
      ['  restored', grouped(charsRestored), `${counted(restores, 'restore')}${rate}`],
      ['  net saved', grouped(charsSaved), `${share}an estimated ${grouped(estimatedTokensSaved)} tokens`],
    ]),
  ];
}

function table(title: string, rows: readonly NamedFigures[]): string[] {
  const largest = Math.max(1, ...rows.map(([, { charsSaved }]) => charsSaved));
  return aligned([
    [title, 'Results', 'Restores', 'In', 'Out', 'Restored', 'Net saved', ''],
    ...rows.map(([name, { results, restores, charsIn, charsOut, charsRestored, charsSaved }]) => [
      name,
      ...[results, restores, charsIn, charsOut, charsRestored, charsSaved].map(grouped),
      '█'.repeat(Math.max(0, Math.ceil((BAR_CELLS * charsSaved) / largest))),
    ]),
  ]);
}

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
