// What a run reports: coverage, benchmarks, durations.
import { MEASUREMENTS } from '../signals/vocabulary.ts';
import { isBlank, type LogLine } from '../text/line.ts';
import { isOrdinary } from './extras.ts';
import type { Findings } from './failures.ts';
import type { Run } from './run.ts';

const LEAST_REPORT_ROWS = 3;

/** One of the run's tables of measurements. */
export interface Table {
  /** The line that heads it, and its last row, which is often the total. */
  readonly frame: readonly LogLine[];
  /** The most telling first. */
  readonly rows: readonly LogLine[];
}

export function tablesOf(lines: readonly LogLine[], run: Run, findings: Findings): Table[] {
  const tables: Table[] = [];
  let rows: LogLine[] = [];
  const close = (): void => {
    const [first, last] = [rows[0], rows.at(-1)];
    if (first && last && rows.length >= LEAST_REPORT_ROWS)
      tables.push({ frame: [...headOf(first), last], rows: worstFirst(rows) });
    rows = [];
  };
  for (const line of lines) {
    const { kind } = line.template;
    // A row that starts with a whole number between bars looks like quoted code.
    const mayBeRow = (kind === 'plain' || kind === 'source') && !findings.owners[line.index];
    const isRow = mayBeRow && MEASUREMENTS.test(line.body) && isOrdinary(line, run, findings);
    // A rule or a row with no numbers does not end a table.
    const isAway = line.number - (rows.at(-1)?.number ?? 0) > 3;
    if (rows.length > 0 && (!line.above || kind === 'banner' || line.body.trim() === '' || isAway)) close();
    if (isRow) rows.push(line);
  }
  close();
  return tables;
}

/** Where rows give a share, as of covered lines, the lowest are those to act on. Other rows keep their order. */
function worstFirst(rows: readonly LogLine[]): LogLine[] {
  const shareOf = ({ body }: LogLine): number =>
    Number((/\s([\d.]+)%/.exec(body) ?? /\|\s+([\d.]+) \|/.exec(body))?.[1] ?? 0);
  return rows.toSorted((a, b) => shareOf(a) - shareOf(b));
}

/** The line over a table, past any rule. */
function headOf({ above }: LogLine): LogLine[] {
  const head = above && isBlank(above) ? above.above : above;
  return head && !isBlank(head) && head.template.kind !== 'pass' ? [head] : [];
}
