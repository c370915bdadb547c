import { compareText } from '../base/text.ts';
import type { StoreStats, UsageFigures } from './contract.ts';
import { firstDayKept, NO_TOOL, OTHER_TOOLS, sumCounts, type UsageRow } from './usage.ts';

const CHARS_PER_TOKEN = 4;

type UsageStats = Pick<StoreStats, 'totals' | 'estimatedTokensSaved' | 'byTool' | 'byDay'>;

export function summariseUsage(
  allRows: readonly UsageRow[],
  readLabel: (label: string) => string | undefined,
  now: number,
): UsageStats {
  const first = firstDayKept(now);
  const rows = allRows.filter(({ day }) => day >= first);
  const names = new Map([
    [NO_TOOL, '(unnamed)'],
    [OTHER_TOOLS, '(other)'],
  ]);
  for (const { label } of rows) if (!names.has(label)) names.set(label, readLabel(label) ?? '(other)');

  const totals = figuresOf(rows);
  return {
    totals,
    estimatedTokensSaved: Math.round(totals.charsSaved / CHARS_PER_TOKEN) || 0,
    byTool: grouped(rows, ({ label }) => names.get(label) ?? label)
      .map(([tool, figures]) => ({ tool, ...figures }))
      .sort((a, b) => b.charsIn - a.charsIn),
    byDay: grouped(rows, ({ day }) => day).map(([day, figures]) => ({ day, ...figures })),
  };
}

function figuresOf(rows: readonly UsageRow[]): UsageFigures {
  const sums = sumCounts(rows.map(({ counts }) => counts));
  return { ...sums, charsSaved: sums.charsIn - sums.charsOut - sums.charsRestored };
}

/** In the order of their keys. */
function grouped(rows: readonly UsageRow[], keyOf: (row: UsageRow) => string): [string, UsageFigures][] {
  const groups = new Map<string, UsageRow[]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return [...groups].sort(([a], [b]) => compareText(a, b)).map(([key, group]) => [key, figuresOf(group)]);
}
