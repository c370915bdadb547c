// What a run reports: coverage, benchmarks, durations.
import { byTurns, sumOf } from '../../../base/lists.ts';
import { memoized } from '../../../base/memo.ts';
import type { Log } from '../../read/log/index.ts';
import { isBlank, type LogLine } from '../../read/log/line.ts';
import type { Selection } from '../../select/spend.ts';
import { MEASUREMENTS } from '../../signals/vocabulary.ts';
import type { Offer } from '../../tree.ts';
import { isOrdinary } from './noise.ts';

const LEAST_REPORT_ROWS = 3;

/** One of the run's tables of measurements. */
interface Table {
  /** The line that heads it, and its last row, which is often the total. */
  readonly frame: readonly LogLine[];
  /** The most telling first. */
  readonly rows: readonly LogLine[];
}

/** Every table's head and total, and then their rows by turns. */
export function* tables(log: Log, selection: Selection<LogLine>): Generator<Offer<LogLine>> {
  for (const { frame } of tablesOf(log)) yield { units: frame };
  const shown = tablesOf(log).filter(({ frame }) => frame.every(selection.has));
  // Rows that stand together need no markers between them, so all may fit where most would not.
  for (const { rows } of shown) if (rows.length < selection.left) yield { units: rows };
  for (const row of byTurns(shown.map(({ rows }) => rows))) yield { units: [row] };
}

/** The size of what a run with no failure reports. */
export function reportCharsOf(log: Log): number {
  return log.failures.length > 0 ? 0 : sumOf(rowsOf(log), ({ text }) => text.length + 1);
}

/** The rows that only `tables` offers. In a CI job's log, one of them may be what explains it. */
export const rowsOf = memoized(
  (log: Log): ReadonlySet<LogLine> => new Set(log.isCiLog ? [] : tablesOf(log).flatMap(({ rows }) => rows)),
);

const tablesOf = memoized((log: Log): Table[] => {
  const tables: Table[] = [];
  let rows: LogLine[] = [];
  const close = (): void => {
    const [first, last] = [rows[0], rows.at(-1)];
    if (first && last && rows.length >= LEAST_REPORT_ROWS)
      tables.push({ frame: [...headOf(first), last], rows: worstFirst(rows) });
    rows = [];
  };
  // Lines of one template differ only in what their numbers are.
  const measured = new Map<object, boolean>();
  const isMeasured = ({ template, body }: LogLine): boolean =>
    measured.get(template) ?? (measured.set(template, MEASUREMENTS.test(body)).get(template) as boolean);
  for (const line of log.lines) {
    const { kind } = line.template;
    // A row that starts with a whole number between bars looks like quoted code.
    const mayBeRow = (kind === 'plain' || kind === 'source') && !log.owners[line.index];
    const isRow = mayBeRow && isMeasured(line) && isOrdinary(line, log);
    // A rule or a row with no numbers does not end a table.
    const isAway = line.number - (rows.at(-1)?.number ?? 0) > 3;
    if (rows.length > 0 && (!line.above || kind === 'banner' || line.body.trim() === '' || isAway)) close();
    if (isRow) rows.push(line);
  }
  close();
  return tables;
});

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
