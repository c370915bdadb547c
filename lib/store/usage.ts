import { runsOf } from '../base/lists.ts';
import { compareText, startOf } from '../base/text.ts';
import type { StoreStats, Usage, UsageFigures, WholeFigures } from './contract.ts';
import { DAY_MS } from './limits.ts';

export const DAYS_KEPT = 90;
export const MAX_TOOLS_A_DAY = 50;
const TOOL_CHARS = 64;
const CHARS_PER_TOKEN = 4;

/** Labels that no codec makes. */
export const NO_TOOL = '';
export const OTHER_TOOLS = '*';
export const SMALL_RESULTS = '-';

/**
 * Results that passed whole have rows of their own, which use `results` and `charsIn`. So their many tools crowd out
 * none that saved, and an earlier release that shares the store does not take them for shortened ones.
 */
export type Tally = 'usage' | 'whole';

export const MEASURES = ['results', 'reused', 'restores', 'charsIn', 'charsOut', 'charsRestored'] as const;
export type UsageCounts = Partial<Record<(typeof MEASURES)[number], number>>;

/** What one tool, known by its label, did on one day. Rows add up in any order. */
export interface UsageRow {
  readonly day: string;
  readonly label: string;
  readonly counts: UsageCounts;
}

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

const firstDayKept = (now: number): string => dayOf(now - (DAYS_KEPT - 1) * DAY_MS);

/** A tool's name as it is recorded: short, on one line, and with nothing that a terminal would act on. */
export function recordedName(tool: string): string {
  return startOf(tool, TOOL_CHARS)
    .toWellFormed()
    .replace(/[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g, '\ufffd');
}

export function countsOf(usage: Usage): UsageCounts {
  if (usage.kind === 'restored') return { restores: 1, charsRestored: usage.chars };
  const { kind, charsIn, charsOut } = usage;
  return { results: 1, charsIn, charsOut, ...(kind === 'reused' && { reused: 1 }) };
}

export function wholeRow(label: string, chars: number, now: number): UsageRow {
  return { day: dayOf(now), label, counts: { results: 1, charsIn: chars } };
}

function sumCounts(all: readonly UsageCounts[]): Required<UsageCounts> {
  const sums = MEASURES.map((measure) => [measure, all.reduce((sum, counts) => sum + (counts[measure] ?? 0), 0)]);
  return Object.fromEntries(sums);
}

/** Adds rows up by day and tool, in bounded room. */
export class UsageTable {
  readonly #days = new Map<string, Map<string, UsageCounts>>();

  add({ day, label, counts }: UsageRow, now: number): void {
    const tools = this.#days.get(day) ?? this.#startDay(day, now);
    const place = tools.has(label) || tools.size < MAX_TOOLS_A_DAY ? label : OTHER_TOOLS;
    tools.set(place, sumCounts([tools.get(place) ?? {}, counts]));
  }

  rows(): UsageRow[] {
    return [...this.#days].flatMap(([day, tools]) => [...tools].map(([label, counts]) => ({ day, label, counts })));
  }

  #startDay(day: string, now: number): Map<string, UsageCounts> {
    const tools = new Map<string, UsageCounts>();
    this.#days.set(day, tools);
    const first = firstDayKept(now);
    for (const kept of this.#days.keys()) if (kept < first) this.#days.delete(kept);
    return tools;
  }
}

type UsageStats = Pick<StoreStats, 'totals' | 'estimatedTokensSaved' | 'byTool' | 'byDay' | 'whole' | 'savedShare'>;

export function summariseUsage(
  tallies: Readonly<Record<Tally, readonly UsageRow[]>>,
  readLabel: (label: string) => string | undefined,
  now: number,
): UsageStats {
  const first = firstDayKept(now);
  const rows = tallies.usage.filter(({ day }) => day >= first);
  const wholeRows = tallies.whole.filter(({ day }) => day >= first);
  const names = new Map([
    [NO_TOOL, '(unnamed)'],
    [OTHER_TOOLS, '(other)'],
    [SMALL_RESULTS, '(small results)'],
  ]);
  for (const { label } of [...rows, ...wholeRows])
    if (!names.has(label)) names.set(label, readLabel(label) ?? '(other)');

  const toolOf = ({ label }: UsageRow): string => names.get(label) ?? label;
  const totals = figuresOf(rows);
  const whole = asWhole(figuresOf(wholeRows));
  return {
    totals,
    estimatedTokensSaved: Math.round(totals.charsSaved / CHARS_PER_TOKEN) || 0,
    byTool: grouped(rows, toolOf)
      .map(([tool, figures]) => ({ tool, ...figures }))
      .sort((a, b) => b.charsIn - a.charsIn),
    byDay: grouped(rows, ({ day }) => day).map(([day, figures]) => ({ day, ...figures })),
    whole: {
      ...whole,
      byTool: grouped(wholeRows, toolOf)
        .map(([tool, figures]) => ({ tool, ...asWhole(figures) }))
        .sort((a, b) => b.chars - a.chars),
      byDay: grouped(wholeRows, ({ day }) => day).map(([day, figures]) => ({ day, ...asWhole(figures) })),
    },
    savedShare: shareOf(totals, whole.chars),
  };
}

const asWhole = ({ results, charsIn }: UsageFigures): WholeFigures => ({ results, chars: charsIn });

/** The net saving as a fraction of all that was seen. */
export function shareOf({ charsIn, charsSaved }: UsageFigures, wholeChars: number): number {
  return charsIn + wholeChars > 0 ? charsSaved / (charsIn + wholeChars) : 0;
}

function figuresOf(rows: readonly UsageRow[]): UsageFigures {
  const sums = sumCounts(rows.map(({ counts }) => counts));
  return { ...sums, charsSaved: sums.charsIn - sums.charsOut - sums.charsRestored };
}

/** In the order of their keys. */
function grouped(rows: readonly UsageRow[], keyOf: (row: UsageRow) => string): [string, UsageFigures][] {
  const sorted = rows.toSorted((a, b) => compareText(keyOf(a), keyOf(b)));
  return [...runsOf(sorted, keyOf)].map((group) => [keyOf(group[0]), figuresOf(group)]);
}
