// Weighs the lines of a command's output. What it made and how it ended are said once, and its chatter many times.
import { firstOfEach, groupBy } from '../../base/lists.ts';
import type { Log } from '../read/log/index.ts';
import { type LogLine, linesAbove } from '../read/log/line.ts';
import { GRADE } from '../signals/grade.ts';
import { anyOf } from '../signals/patterns.ts';
import { isField } from '../signals/rows.ts';
import type { Kind } from '../signals/traits.ts';
import { CLOSING_SUCCESS, EXCEPTION, LIBRARY_CODE, PLACE, PROGRESS } from '../signals/vocabulary.ts';
import { ofCode } from './fields.ts';
import { HTTP_LINE, WIRE_MARK } from './members.ts';
import {
  ADVICE,
  as,
  type Candidate,
  CUT_OFF,
  type Judgement,
  SAYS_UNKNOWN,
  UNSETTLED_PHRASE,
  UNSETTLED_STATUS,
} from './piece.ts';

/** From so many lines of one shape on, they are chatter. */
export const ROUTINE_LINES = 4;
const NEAR_END = 7;
const JUDGED_CHARS = 400;
const STATUS_LINE = /^(?:< |\s*)HTTP\/[\d.]+ (\d{3})\b|awaiting response\.{3} (\d{3})\b/;
/** What curl says of the connection and of its progress. */
const WIRE_CHATTER = /^(?:\* |[{}] \[\d+ bytes|> | *% Total| +Dload|[ \d.kM]{20,}(?:--|\d+):)/;
const HANDLE = anyOf([
  /\bhttps?:\/\/\S/, // https://example.com/pull/12
  /(?<![\w.])(?=[a-f\d-]*\d)(?=[\d-]*[a-f]|\d{5})[a-f\d][a-f\d-]{6,}(?!\w)/, // [main 4be17c2]
  /(?<![\w.])(?=\w*\d)(?=\w*[A-Za-z]\w*\d\w*[A-Za-z])\w{8,}/, // ord_7Hq2Lx90Vb
  /[A-Za-z][_-](?=[a-z]*\d)[a-z\d]{5,}\b|\b[A-Z]{2,}-\d+\b/, // backfill-x7k2q
  /#\d{2,}\b|\b(?:job|id|pid|port|number|revision|build|run)\W{1,3}\d/, // job 4418207
]);
/** Nobody could guess it, or find it again by its meaning. */
const LONG_TOKEN = /(?<![\w-])(?:0x)?(?=[\d-]{0,40}[a-f])[a-f\d][a-f\d-]{23,}/;
/** It may as well be an amount. */
const LONG_NUMBER = /(?<![\w.:,-])\d{5,}(?![.,]\d| ?(?:ms|[kKM]?B\b|bytes))/;
const LESSER_HANDLE = /(?<![\w.])v?\d{2,}(?![\w.%])|\bv\d|[\w-]\/[\w-]|@\d|:\d+\.\d|\w_\w/;
const LOCAL_PATH = /(?:(?<![\w:/])|file:)\/(?:home|Users|tmp|var|root|private|opt|usr)\/\S+/g;
/** Such a link is the same for every call. */
const MANUAL =
  /\b(?:see|learn more|read more|more info\w*|documentation|docs|sign up)\b.{0,60}?https?:\/\/[^\s\d]+(?!\S)/gi;
const LEVEL = /^\[?(?:INFO|DEBUG|NOTICE)\]?:?$/;
const STATE = /\b(?:state|status)(?: is|:| ?=) ?["']?([A-Za-z_]{4,24})["']?\)?\.?$/;
const DONE = /\b(?:success\w*|succeeded|completed?|finished|created|deployed|published|applied|OK)\b/i;
const BOXED = /^\s*[│┃║]/;
const PLANNED_VALUE = /^\s*[-+~] +\S+ += /;
const NO_CANDIDATES: ReadonlySet<Kind> = new Set(['blank', 'frame', 'opener', 'banner']);

/** Lines that start alike and are about as long, though their other words differ. */
function shapeOf({ body }: LogLine): string {
  const words = body.slice(0, JUDGED_CHARS).trim().split(/\s+/);
  const lead = words.filter((word) => /^[A-Za-z[]/.test(word) && !LEVEL.test(word)).slice(0, 1);
  return `${lead[0]?.replace(/\w*\d\w*|[/.].*/g, '')} ${Math.floor(words.length / 2)}`;
}

/** `lines` are those of the log that hold no dict or document. */
export function candidatesIn(log: Log, lines: readonly LogLine[]): Candidate[] {
  // In YAML and among headers, a line's key says what it is worth.
  const isData = ({ text }: LogLine): boolean => isField(text.replace(WIRE_MARK, '')) || /^\s*- /.test(text);
  const isMostlyData =
    3 * lines.filter(isData).length > 2 * lines.length || lines.some(({ text }) => HTTP_LINE.test(text));
  const hasTests = lines.some(({ template }) => template.kind === 'totals') && lines.some(isPass);
  const last = lines.findLast(({ template }) => template.kind !== 'blank');
  const talk = lines.filter((line) => {
    const [template, text] = [line.template, line.text.slice(0, JUDGED_CHARS)];
    if (NO_CANDIDATES.has(template.kind) || WIRE_CHATTER.test(text) || (hasTests && isPass(line))) return false;
    // A place in a library is a frame, in whatever form.
    if (template.grade < GRADE.report && PLACE.test(text) && LIBRARY_CODE.test(text)) return false;
    if (BOXED.test(text) && !log.owners[line.index] && !HANDLE.test(text) && !LONG_NUMBER.test(text)) return false;
    return !isMostlyData || !isData(line) || (line === last && log.run.hasFailedStatus);
  });

  const shapes = groupBy(talk, shapeOf);
  const failures = new Set(log.failures.map(({ message }) => message));
  const lasts = new Map(talk.map((line) => [line.template.group, line]));
  const firsts = new Set(firstOfEach(talk, ({ template }) => template.group));
  const statusLine = lines.findLast(({ text }) => STATUS_LINE.test(text));
  const candidates = talk.flatMap((line, at) => {
    const shape = shapes.get(shapeOf(line)) ?? [line];
    const { count } = line.template.group;
    const standing = {
      fromEnd: talk.length - 1 - at,
      alike: Math.max(count, shape.length),
      isFirst: firsts.has(line),
      isLast: (count > shape.length ? lasts.get(line.template.group) : shape.at(-1)) === line,
      isFailure: failures.has(line),
    };
    const judged = line === statusLine ? undefined : (ofTrouble(line, standing, log) ?? ofRemark(line, standing, log));
    return judged && judged.weight > 0 ? candidateOf(line, judged) : [];
  });
  if (!statusLine) return candidates;
  const code = Number(STATUS_LINE.exec(statusLine.text)?.slice(1).join(''));
  return [candidateOf(statusLine, ofCode(code, 1.2)), ...candidates];
}

const isPass = ({ template }: LogLine): boolean => template.kind === 'pass';

function candidateOf({ whole, end }: LogLine, judged: Judgement): Candidate {
  const [text, start] = [whole.trim(), end - whole.trimStart().length];
  return { ...judged, start, end: start + text.length, text };
}

/** Where a line stands among the others, and among its like. */
interface Standing {
  readonly fromEnd: number;
  readonly alike: number;
  readonly isFirst: boolean;
  readonly isLast: boolean;
  /** It is the message of one of the log's failures. */
  readonly isFailure: boolean;
}

/** A failure, a line that explains one, or word that the call was cut off. Nothing for any other line. */
function ofTrouble(line: LogLine, { fromEnd, isFirst, isFailure }: Standing, log: Log): Judgement | undefined {
  const { kind, grade } = line.template;
  const text = line.body.slice(0, JUDGED_CHARS);
  const owner = log.owners[line.index];
  const standing = owner && log.standings.get(owner);
  // What a test logged, a value in a plan and a warning's details are no part of what the run made.
  const isHarmless = log.run.isGreen || standing === 'harmless' || PLANNED_VALUE.test(text);
  if (fromEnd < 3 && SAYS_UNKNOWN.test(text) && kind !== 'pass') return as('context', 1, 'unknown');
  if (fromEnd < 3 && grade === GRADE.warning && CUT_OFF.test(text)) return as('context', 0.9, 'unknown');
  // A command that failed with no error gives its reason as a last warning.
  if (fromEnd === 0 && grade === GRADE.warning && log.run.hasFailedStatus && log.failures.length === 0)
    return as('failure', 0.8);
  if (grade === GRADE.warning || (owner && kind === 'source')) return as('context', 0);
  if (isHarmless) return owner && owner.grade >= GRADE.report ? as('context', 0) : undefined;

  const isError = isFailure || (grade >= GRADE.report && kind !== 'totals');
  if (CUT_OFF.test(text) && !/^\s*If /.test(text) && (isError || fromEnd < NEAR_END)) {
    const isFinal = log.run.hasFailedStatus || grade === GRADE.label || fromEnd < 3;
    return as('context', isFirst || fromEnd === 0 ? 1 : 0, isFinal ? 'unknown' : undefined);
  }
  if (isError) {
    const weight = !isFirst && fromEnd > 0 ? 0 : isFailure ? 0.9 : EXCEPTION.test(text) ? 0.85 : 0.68;
    return as('failure', weight, grade === GRADE.label || fromEnd < 3 ? 'failed' : undefined);
  }
  // Behind a wrapper's label of failure, the first lines say most.
  const wrapped =
    grade === GRADE.wrapped &&
    linesAbove(line, NEAR_END).filter(({ template }) => template.hasPrefix && template.grade > 0).length;
  const below = wrapped || (standing === 'failure' && owner ? line.index - owner.message.index : 0);
  if (below <= 0 || below > NEAR_END || kind === 'note') return undefined;
  return as(ADVICE.test(text) ? 'next-action' : 'context', 0.8 - 0.05 * below);
}

function ofRemark(line: LogLine, { fromEnd, alike, isLast }: Standing, log: Log): Judgement {
  const text = line.body.slice(0, JUDGED_CHARS);
  const nearEnd = fromEnd === 0 ? 0.2 : 0.1 / (1 + fromEnd / 4);
  const own = text.replace(LOCAL_PATH, '').replace(MANUAL, '');
  const isHandle = HANDLE.test(own) || LONG_NUMBER.test(own);
  const isUnsettled =
    UNSETTLED_STATUS.test(STATE.exec(text)?.[1] ?? '') || (fromEnd === 0 && /\bwaiting for /i.test(text));
  if (isUnsettled && isLast) return as('context', 0.75, fromEnd < NEAR_END ? 'unknown' : undefined);
  // The last of the chatter says how far it came.
  if (alike >= ROUTINE_LINES && !CLOSING_SUCCESS.test(text)) {
    const weight = 0.2 + 0.15 * Number(isHandle) + 0.2 * Number(log.run.hasFailedStatus) + 1.5 * nearEnd;
    return as(
      'context',
      isLast && !(line.template.isIdentical && line.template.count > 1) ? Math.min(weight, 0.68) : 0,
    );
  }
  const base = nearEnd - 0.04 * (alike - 1);
  if (UNSETTLED_PHRASE.test(text)) return as('context', 0.75, fromEnd < NEAR_END ? 'unknown' : undefined);
  if (PROGRESS.test(text)) return as('context', 0.1 + nearEnd);
  if (line.template.grade >= GRADE.trouble && !log.run.isGreen) return as('context', 0.55 + nearEnd);
  if (isHandle) return as('identifier', (LONG_TOKEN.test(own) ? 0.74 : HANDLE.test(own) ? 0.67 : 0.62) + base);
  if (DONE.test(text)) return as('context', 0.55 + base);
  if (ADVICE.test(text)) return as('next-action', 0.45 + nearEnd);
  return as('context', (LESSER_HANDLE.test(text) ? 0.4 : 0.27) + base);
}
