import { CompressorError } from '../base/errors.ts';
import { endOf } from '../base/text.ts';
import { hintOptions } from '../options/compress.ts';
import { checkOptions, text } from '../options/option.ts';
import type { ResultStatus, Section, ToolResult } from '../pack/types.ts';
import { reduceText } from '../reduce/evidence.ts';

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

const FAILURE_CHARS = 300;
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

/** Turns raw output into a result for `pack`: its top failure lines are required, and the whole of it is evidence. */
export function toResult(raw: RawResult): ToolResult {
  const given = checkOptions(rawFields, raw?.exitCode === null ? { ...raw, exitCode: undefined } : raw);
  const { id, tool, output, exitCode, command } = given;
  if (!id) throw missing('id', 'text that is not empty');
  if (!tool) throw missing('tool', 'text that is not empty');
  if (output === undefined) throw missing('output', 'text');

  const status = statusOf(exitCode);
  const reason = status === 'succeeded' ? '' : failureLines(output, command, exitCode);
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

/** With no exit code, only lines that read as a failure count: totals may be those of a run that went well. */
function failureLines(output: string, command: string | undefined, exitCode: number | undefined): string {
  const reduction = reduceText(output, { command, exitCode, largestBudget: FAILURE_CHARS });
  if (exitCode === undefined && reduction.failures === 0) return '';
  return reduction.headline(FAILURE_CHARS) || lastLines(output);
}

/** Where no line reads as a failure, a program's last words are the best guess at why it stopped. */
function lastLines(output: string): string {
  const said = output.trim();
  const end = endOf(said, FAILURE_CHARS);
  return end === said ? said : end.slice(end.indexOf('\n') + 1);
}
