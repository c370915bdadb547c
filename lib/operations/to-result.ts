import { CompressorError } from '../base/errors.ts';
import { counted, endOf } from '../base/text.ts';
import { asDisplayed } from '../engine/input/terminal.ts';
import { reduceText } from '../engine/reduce.ts';
import { describe } from '../engine/reports/failure.ts';
import { reportedFailures } from '../engine/reports/index.ts';
import { hintOptions } from '../options/compress.ts';
import { checkOptions, text } from '../options/option.ts';
import type { ResultStatus, Section, ToolResult } from '../pack/types.ts';
import { maskText } from './keep.ts';

/** What a tool call printed, and what is known of the call. */
export interface RawResult {
  readonly id: string;
  readonly tool: string;
  readonly output: string;
  /** 0 means succeeded, any other number failed, and none unknown. Node reports null for a killed process. */
  readonly exitCode?: number | null | undefined;
  /** Helps to tell what kind of output it is. */
  readonly command?: string | undefined;
}

const REASON_CHARS = 300;
/** Enough for `[exit -2147483648, 99999 more failures]`. */
const NOTE_CHARS = 40;
const FAILURE_CHARS = REASON_CHARS - NOTE_CHARS;
/** When results share a budget, the output of a failed call gets room first. */
const OUTPUT_PRIORITY: Readonly<Record<ResultStatus, number>> = { failed: 1, unknown: 2, succeeded: 3 };

const { tool, command, exitCode } = hintOptions;
const rawFields = {
  id: text('ID', 'Names the call'),
  tool,
  output: text('TEXT', 'What it printed'),
  command,
  exitCode,
};

/** Turns raw output into a result for `pack`: its top failure is required, and the whole of it is evidence. */
export function toResult(raw: RawResult): ToolResult {
  const given = checkOptions(rawFields, raw?.exitCode === null ? { ...raw, exitCode: undefined } : raw);
  const { id, tool, output, exitCode, command } = given;
  if (!id) throw missing('id', 'text that is not empty');
  if (!tool) throw missing('tool', 'text that is not empty');
  if (output === undefined) throw missing('output', 'text');

  const status = statusOf(exitCode);
  const reason = status === 'succeeded' ? '' : reasonOf(maskText(output).text, command, exitCode);
  const sections: Section[] = reason ? [{ name: 'error', kind: 'failure', priority: 0, text: reason }] : [];
  sections.push({ name: 'output', kind: 'evidence', priority: OUTPUT_PRIORITY[status], text: output });
  return { id, tool, status, sections };
}

function missing(option: string, wanted: string): CompressorError {
  return new CompressorError('BAD_OPTION', `${option} must be ${wanted}`, { option });
}

function statusOf(exitCode: number | undefined): ResultStatus {
  if (exitCode === undefined) return 'unknown';
  return exitCode === 0 ? 'succeeded' : 'failed';
}

/** The top failure, and then in brackets the exit code and how many other failures there are. */
function reasonOf(output: string, command: string | undefined, exitCode: number | undefined): string {
  const { text, others } = topFailure(output, command, exitCode);
  const notes = exitCode === undefined ? [] : [`exit ${exitCode}`];
  if (others > 0) notes.push(counted(others, 'more failure'));
  if (notes.length === 0) return text;
  if (text === '') return `[${notes.join(', ')}${lastLines(output) ? '' : ', no output'}]`;
  return `${text}${text.includes('\n') ? '\n' : ' '}[${notes.join(', ')}]`;
}

/** With no exit code, only what reads as an error counts: totals and warnings may be those of a run that went well. */
function topFailure(
  output: string,
  command: string | undefined,
  exitCode: number | undefined,
): { text: string; others: number } {
  const none = { text: '', others: 0 };
  const reported = reportedFailures(output);
  if (reported?.length === 0) return none;
  const [top, ...others] = reported ?? [];
  if (top)
    return top.isError || exitCode !== undefined ? { text: describe(top, FAILURE_CHARS), others: others.length } : none;

  const reduction = reduceText(output, { command, exitCode, largestBudget: REASON_CHARS });
  const { hasFailures, failures = 1 } = reduction;
  if (!hasFailures && exitCode === undefined) return none;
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
