// Weighs the lines of a command's output. What it made and how it ended are said once, and its chatter many times.
import { groupBy } from '../../base/lists.ts';
import type { OutcomeKind } from '../contract.ts';
import type { Log } from '../read/log/index.ts';
import type { LogLine } from '../read/log/line.ts';
import { GRADE } from '../signals/grade.ts';
import { anyOf } from '../signals/patterns.ts';
import { isField } from '../signals/rows.ts';
import type { Kind } from '../signals/traits.ts';
import { CLOSING_SUCCESS, PROGRESS } from '../signals/vocabulary.ts';
import { ofCode } from './fields.ts';
import { HTTP_LINE, WIRE_MARK } from './members.ts';
import { ADVICE, type Candidate, CUT_OFF, UNSETTLED_PHRASE } from './piece.ts';

/** From so many lines of one shape on, they are chatter. */
export const ROUTINE_LINES = 4;
const JUDGED_CHARS = 400;
const STATUS_LINE = /^(?:< |\s*)HTTP\/[\d.]+ (\d{3})\b|awaiting response\.{3} (\d{3})\b/;
/** What curl says of the connection and of its progress. */
const WIRE_CHATTER = /^(?:\* |[{}] \[\d+ bytes|> | *% Total| +Dload|[ \d.kM]{20,}(?:--|\d+):)/;
const HANDLE = anyOf([
  /\bhttps?:\/\/\S/, // https://example.com/pull/12
  /(?<![\w.])(?=[a-f\d-]*\d)(?=[\d-]*[a-f]|\d{5})[a-f\d][a-f\d-]{6,}(?!\w)/, // [main 4be17c2]
  /(?<![\w.])(?=\w*\d)(?=\w*[A-Za-z]\w*\d\w*[A-Za-z])\w{8,}/, // ord_7Hq2Lx90Vb
  /[A-Za-z][_-](?=[a-z]*\d)[a-z\d]{5,}\b|\b[A-Z]{2,}-\d+\b/, // backfill-x7k2q
  /(?<![\w.:,-])\d{5,}(?![.,]\d| ?(?:ms|[kKM]?B\b|bytes))|#\d{2,}\b|\b(?:job|id|pid|port|number|revision|build|run)\W{1,3}\d/, // job 4418207
]);
const LESSER_HANDLE = /(?<![\w.])v?\d{2,}(?![\w.%])|\bv\d|[\w-]\/[\w-]|@\d|:\d+\.\d|\w_\w/;
const NO_CANDIDATES: ReadonlySet<Kind> = new Set(['blank', 'pass', 'frame', 'opener', 'banner']);

/** Lines that start alike and are about as long, though their other words differ. */
function shapeOf({ body }: LogLine): string {
  const words = body.slice(0, JUDGED_CHARS).trim().split(/\s+/);
  const lead = words.filter((word) => /^[A-Za-z[]/.test(word)).slice(0, 1);
  return `${lead[0]?.replace(/\w*\d\w*|[/.].*/g, '')} ${Math.floor(words.length / 2)}`;
}

/** `lines` are those of the log that hold no dict or document. */
export function* candidatesIn(log: Log, lines: readonly LogLine[]): Generator<Candidate> {
  // In YAML and among headers, a line's key says what it is worth.
  const isData = ({ text }: LogLine): boolean => isField(text.replace(WIRE_MARK, '')) || /^\s*- /.test(text);
  const isMostlyData =
    3 * lines.filter(isData).length > 2 * lines.length || lines.some(({ text }) => HTTP_LINE.test(text));
  const statusLine = lines.findLast(({ text }) => STATUS_LINE.test(text));
  const shapes = groupBy(lines, shapeOf);
  const said = lines.filter(({ template }) => template.kind !== 'blank');
  const failures = new Set(log.failures.map(({ message }) => message));
  const seen = new Set<object>();
  for (const [at, line] of said.entries()) {
    const { template, body, whole } = line;
    const as = (kind: OutcomeKind, weight: number, verdict?: Candidate['verdict']): Candidate => {
      const text = whole.trim();
      const start = line.end - whole.trimStart().length;
      return { start, end: start + text.length, text, kind, weight, verdict };
    };
    const fromEnd = said.length - 1 - at;
    const text = body.slice(0, JUDGED_CHARS);
    if (line === statusLine) {
      const { weight, verdict } = ofCode(Number(STATUS_LINE.exec(line.text)?.slice(1).join('')), 1.25);
      yield as('context', Math.min(weight, 1), verdict);
      continue;
    }
    const isLastWord = fromEnd === 0 && log.run.hasFailedStatus;
    if (
      NO_CANDIDATES.has(template.kind) ||
      WIRE_CHATTER.test(line.text) ||
      (isMostlyData && isData(line) && !isLastWord)
    )
      continue;
    const isFirstOfGroup = seen.size < seen.add(template.group).size;
    const owner = log.owners[line.index];
    const isHarmless = log.run.isGreen || (owner !== undefined && log.standings.get(owner) === 'harmless');
    const isFailure =
      failures.has(line) || (template.grade >= GRADE.report && !isHarmless && template.kind !== 'totals');
    if (isFailure || (CUT_OFF.test(text) && fromEnd < 8 && !log.run.isGreen)) {
      if (!isFirstOfGroup && fromEnd > 0) continue;
      const isCutOff = CUT_OFF.test(text);
      const isSure = template.grade === GRADE.label || fromEnd < 3;
      yield as(
        isCutOff ? 'context' : 'failure',
        isCutOff || failures.has(line) ? 0.9 : 0.68,
        isSure ? (isCutOff ? 'unknown' : 'failed') : undefined,
      );
      continue;
    }
    // What a test logged and a warning's details are no part of what the run made.
    if (
      template.grade === GRADE.warning ||
      (owner && template.kind === 'source') ||
      (owner && isHarmless && owner.grade >= GRADE.report)
    )
      continue;
    const alike = Math.max(template.group.count, shapes.get(shapeOf(line))?.length ?? 0);
    const nearEnd = fromEnd === 0 ? 0.2 : 0.1 / (1 + fromEnd / 4) + (at === 0 ? 0.03 : 0);
    const isHandle = HANDLE.test(text);
    if (alike >= ROUTINE_LINES && !CLOSING_SUCCESS.test(text)) {
      // The last of the chatter says how far it came.
      if (fromEnd < 2 && log.run.hasFailedStatus) yield as('context', 0.3);
    } else if (UNSETTLED_PHRASE.test(text)) yield as('context', 0.75, fromEnd < 6 ? 'unknown' : undefined);
    else if (PROGRESS.test(text)) yield as('context', 0.1 + nearEnd);
    else if (template.grade >= GRADE.trouble && !log.run.isGreen) yield as('context', 0.55 + nearEnd);
    else if (isHandle) yield as('identifier', 0.66 + nearEnd - 0.04 * (alike - 1));
    else if (ADVICE.test(text)) yield as('next-action', 0.45 + nearEnd);
    else yield as('context', (LESSER_HANDLE.test(text) ? 0.4 : 0.27) + nearEnd - 0.04 * (alike - 1));
  }
}
