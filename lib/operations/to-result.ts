import { groupBy, present } from '../base/lists.ts';
import { counted, endOf } from '../base/text.ts';
import type { CallOutcome, LineTest, OutcomeKind, OutcomePiece, Reduction } from '../engine/contract.ts';
import { asDisplayed } from '../engine/input/terminal.ts';
import { reduceText } from '../engine/reduce.ts';
import { describe } from '../engine/reports/failure.ts';
import { reportedFailures } from '../engine/reports/index.ts';
import type { ResultStatus, Section, ToolResult } from '../pack/types.ts';
import { maskText } from './keep.ts';

/** What is known of a call beside its output. */
export interface CallFacts {
  readonly tool?: string | undefined;
  readonly command?: string | undefined;
  readonly exitCode?: number | undefined;
  /** It wins over the exit code and the text. */
  readonly status?: ResultStatus | undefined;
  readonly pin?: readonly string[] | undefined;
  readonly keep?: readonly LineTest[] | undefined;
}

/** The outcome of a call, with one text for each kind of piece that it has. */
export interface Digest extends Pick<CallOutcome, 'verdict'> {
  readonly status: ResultStatus;
  readonly texts: ReadonlyMap<OutcomeKind, string>;
  /** Some of it is more than a guess at what matters. */
  readonly isSure: boolean;
}

/** What the caller pins comes on top. */
const OUTCOME_CHARS = 600;
const REASON_CHARS = 300;
/** Enough for `[exit -2147483648, 99999 more failures]`. */
const NOTE_CHARS = 40;
const FAILURE_CHARS = REASON_CHARS - NOTE_CHARS;
/** A piece that may not matter leaves this much of the room unused. */
const SPARE_CHARS = 200;
const FEW_FAILURES = 3;
const MOST_KEPT_LINES = 100;
/** When results share a budget, the output of a failed call gets room first. */
const OUTPUT_PRIORITY: Readonly<Record<ResultStatus, number>> = { failed: 1, unknown: 2, succeeded: 3 };
const SECTION_NAMES: Readonly<Record<OutcomeKind, string>> = {
  failure: 'error',
  context: 'state',
  identifier: 'id',
  'next-action': 'next',
};

/** Turns raw output into a result for `pack`: its outcome is required, and the whole of it is evidence. */
export function resultOf(
  id: string,
  tool: string,
  raw: string,
  facts: CallFacts,
): ToolResult & { sections: Section[] } {
  const masked = maskText(raw);
  const { status, texts } = digestOf(masked.text, facts);
  const sections = Object.entries(SECTION_NAMES).flatMap(([kind, name]): Section[] =>
    present(texts.get(kind as OutcomeKind)).map((text) => ({ name, kind: kind as OutcomeKind, priority: 0, text })),
  );
  const text = masked.masks > 0 ? masked.text : raw;
  return {
    id,
    tool,
    status,
    sections: [...sections, { name: 'output', kind: 'evidence', priority: OUTPUT_PRIORITY[status], text }],
  };
}

/** `output` is masked already, as far as its reader needs that. */
export function digestOf(output: string, facts: CallFacts): Digest {
  const { tool, command, exitCode, pin = [], keep = [] } = facts;
  const reduction = reduceText(output, { tool, command, exitCode, pin, largestBudget: OUTCOME_CHARS });
  const { verdict, pieces, isFailedRun = false } = reduction.outcome();
  const status = facts.status ?? verdict ?? statusOfExit(exitCode);
  // `pytest | tail` exits 0 whatever the tests did, and its reader must still see that one failed.
  const hasReason = status !== 'succeeded' || (isFailedRun && !facts.status);
  const top = hasReason
    ? topFailure(output, reduction, status === 'failed' || isFailedRun || Boolean(exitCode))
    : NO_REASON;
  const reason = hasReason ? reasonOf(top, output, exitCode, status) : '';

  const kept = (keep.length > 0 ? output.split('\n') : [])
    .map(asDisplayed)
    .filter((line) => keep.some((test) => test(line)));
  let left = OUTCOME_CHARS - reason.length - Object.keys(SECTION_NAMES).length;
  const others = pieces.filter(({ text, kind, isPinned, isSure, isField }) => {
    if ([reason, ...kept].some((said) => said.includes(text))) return false;
    if (isPinned) return true;
    // Errors that a call which succeeded only logged are no part of its outcome, and those that are counted need no room.
    if (kind === 'failure' && ((status === 'succeeded' && !verdict && !isField) || top.others > 0)) return false;
    if (top.isOfReport && (kind !== 'identifier' || !isSure)) return false;
    if (text.length >= left - (isSure ? 0 : SPARE_CHARS)) return false;
    left -= text.length + 1;
    return true;
  });
  const all = [
    ...present(reason !== '' && { kind: 'failure' as const, text: reason }),
    ...inOrder(others).map(({ kind, text }) => ({ kind: kind === 'failure' ? ('context' as const) : kind, text })),
    ...kept.slice(0, MOST_KEPT_LINES).map((text) => ({ kind: 'context' as const, text })),
  ];
  const texts = [...groupBy(all, ({ kind }) => kind)].map(([kind, some]) => [kind, joined(some)] as const);
  const isSure = kept.length > 0 || others.some((piece) => piece.isSure);
  return { status, verdict, texts: new Map(texts), isSure };
}

const inOrder = (pieces: readonly OutcomePiece[]): OutcomePiece[] => pieces.toSorted((a, b) => a.start - b.start);
/** An escape in JSON may spell half a character, which providers refuse. */
const joined = (pieces: readonly { readonly text: string }[]): string =>
  pieces.map(({ text }) => text.toWellFormed()).join('\n');

export function statusOfExit(exitCode: number | undefined): ResultStatus {
  if (exitCode === undefined) return 'unknown';
  return exitCode === 0 ? 'succeeded' : 'failed';
}

interface TopFailure {
  readonly text: string;
  readonly others: number;
  /** The output is a report of tests or of a linter, whose other values say nothing of the call. */
  readonly isOfReport?: boolean;
}

const NO_REASON: TopFailure = { text: '', others: 0 };

/** The top failure, and then in brackets the exit code and how many other failures there are. */
function reasonOf(
  { text, others }: TopFailure,
  output: string,
  exitCode: number | undefined,
  status: ResultStatus,
): string {
  const notes = present(Boolean(exitCode) && `exit ${exitCode}`, others > 0 && counted(others, 'more failure'));
  if (notes.length === 0) return text || (status === 'failed' ? '[no reason given]' : '');
  if (text === '') return `[${notes.join(', ')}${lastLines(output) ? '' : ', no output'}]`;
  return `${text}${text.includes('\n') ? '\n' : ' '}[${notes.join(', ')}]`;
}

/** Unless it is known to have failed, only what reads as an error counts: totals and warnings may be of a run that went well. */
function topFailure(output: string, reduction: Reduction, hasFailed: boolean): TopFailure {
  const { verdict, pieces, isRead } = reduction.outcome();
  const reported = isRead && !hasFailed ? undefined : reportedFailures(output);
  const [top, ...others] = reported ?? [];
  if (reported && (!top || top.name || top.place || !verdict)) {
    const counts = top && (top.isError || hasFailed);
    return { text: counts ? describe(top, FAILURE_CHARS) : '', others: counts ? others.length : 0, isOfReport: true };
  }

  // A reply gives its reason in fields. A log has its own ways to find one, unless it was cut off.
  const { hasFailures, failures = 1, family } = reduction;
  const hasFields = pieces.some(
    (piece) => piece.kind === 'failure' && piece.isField && piece.verdict && /^(?![A-Z]+: ).*\w \w/.test(piece.text),
  );
  const isLog = family === 'log' && hasFailures && !hasFields;
  // Of many records that failed, the first is given with the count of the others.
  const isBatch =
    family !== 'log' && failures > FEW_FAILURES && !pieces.some(({ kind, isSure }) => kind === 'context' && isSure);
  if (verdict === 'unknown' || (verdict && !isLog && !isBatch)) {
    // What does not fit here may still follow as context.
    let left = FAILURE_CHARS + 1;
    const said = pieces.filter(({ kind, text }) => {
      const fits = !isLog && kind === 'failure' && text.length < left;
      if (fits) left -= text.length + 1;
      return fits;
    });
    const telling = pieces.filter((piece) => hasFailed && piece.verdict === verdict).slice(0, 1);
    return { text: joined(said.length > 0 ? inOrder(said) : telling), others: 0 };
  }
  // Trouble somewhere in a record that the call made or read is not the call's.
  const isRecord = family !== 'log' && pieces.some(({ kind, isSure }) => kind === 'identifier' && isSure);
  if (!hasFailed && (!hasFailures || isRead || isRecord)) return NO_REASON;
  const text = reduction.headline(FAILURE_CHARS, hasFailures ? 1 : undefined);
  return { text: text || lastLines(output), others: failures - 1 };
}

/** Where no line reads as a failure, a program's last words are the best guess at why it stopped. */
function lastLines(output: string): string {
  const said = endOf(output.trim(), 100 * FAILURE_CHARS)
    .split('\n')
    .map(asDisplayed)
    .join('\n')
    .trim();
  const end = endOf(said, FAILURE_CHARS);
  return end === said ? said : end.slice(end.indexOf('\n') + 1);
}
