import { badOption } from '../base/errors.ts';
import { patternsOf } from '../base/pattern.ts';
import { resultOf } from '../operations/to-result.ts';
import { hintOptions, selectionOptions } from '../options/compress.ts';
import { checkOptions, choice, text } from '../options/option.ts';
import { STATUSES } from '../pack/document.ts';
import type { ResultStatus, ToolResult } from '../pack/types.ts';

/** What a tool call printed, and what is known of the call. */
export interface RawResult {
  readonly id: string;
  readonly tool: string;
  readonly output: string;
  /**
   * 0 means succeeded, any other number failed, and none unknown, unless the output says that the call was refused or
   * is not settled. Node reports null for a killed process.
   */
  readonly exitCode?: number | null | undefined;
  /** How the call ended, if you know. It wins over the exit code and the output. */
  readonly status?: ResultStatus | undefined;
  /** Helps to tell what kind of output it is. */
  readonly command?: string | undefined;
  /** Fields that belong to the outcome, such as `['job_id', 'data.state']`. */
  readonly pin?: readonly string[] | undefined;
  /** RE2 patterns of lines that belong to it. */
  readonly keep?: readonly string[] | undefined;
}

const { tool, command, exitCode } = hintOptions;
const rawFields = {
  id: text('ID', 'Names the call'),
  tool,
  output: text('TEXT', 'What it printed'),
  command,
  exitCode,
  status: choice(STATUSES, undefined, 'How it ended'),
  pin: selectionOptions.pin,
  keep: selectionOptions.keep,
};

/**
 * Turns raw output into a result for `pack`. Its outcome is required text, and the whole of it is evidence. Credentials
 * are masked in both.
 * @throws {CompressorError} `BAD_OPTION`, with the field's name
 */
export function toResult(raw: RawResult): ToolResult {
  const given = checkOptions(rawFields, raw?.exitCode === null ? { ...raw, exitCode: undefined } : raw);
  const { id, tool, output } = given;
  if (!id) throw badOption('id must be text that is not empty', 'id');
  if (!tool) throw badOption('tool must be text that is not empty', 'tool');
  if (output === undefined) throw badOption('output must be text', 'output');
  return resultOf(id, tool, output, { ...given, keep: patternsOf(given).keep });
}
