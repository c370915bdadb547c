import type { Family } from '../contract.ts';
import { snakeCaseOf } from '../signals/keys.ts';
import { anyOf } from '../signals/patterns.ts';
import { printedBy, switchesOff } from './command/printed.ts';
import { parseScript } from './command/shell.ts';
import { stepsOf } from './command/steps.ts';
import { isMostlyDiff, isMostlyJsonPatches } from './diff.ts';

/** Where an output came from, as far as anyone told us. */
export interface Producer {
  readonly command: string | undefined;
  readonly tool: string | undefined;
  readonly skipTools: readonly string[];
}

const OWN_TOOL = /(?:^|_)(?:(?:trc|tool_result_compressor)_(?:restore|compress|pack|stats)|restore_result)$/;
/** A bare verb counts only as the whole name: `slack_read` reads no file. */
const READING_TOOL = anyOf([
  /^(?:read|view|cat|open|notebook_read)$/, // read
  /(?:^|_)(?:read|view|open|cat)_(?:text_|many_|multiple_)?files?$/, // filesystem_read_text_file
  /(?:^|_)(?:file_read|fs_read|get_file_contents?)$/, // github_get_file_contents
  /(?:^|_)(?:str_replace_(?:editor|based_edit_tool)|text_editor)$/, // str_replace_editor
]);
const JUDGED_CHARS = 16_384;
/** What curl prints before the body: its progress meter and, with `-i`, the headers. */
const TRANSFER_LINES = /^(?: +% Total.*\n.*\n(?:[\r \d].*--:--.*\n|\r.*\n)*)?(?:HTTP\/.*\r?\n(?:.+\r?\n)*\r?\n)*/;
const PAGE_OR_JSON = /^(?:<!doctype html|<html|\{\s*"|\[\s*\{)/i;
const CODE_LINE = anyOf([
  /^\s*(?:def|class|func|fn|function|import|package|use|export|const|let|var|return|#include) /, // def main():
  /^\s*(?:if|elif|for|while) .*[:{]\s*$/, // if ready:
  /(?:\);|\) \{|^\s*\})\s*$/, // run();
]);
const CODE_SHARE = 0.25;

/** Why the text must come back byte for byte, such as "a diff". Nothing, if it may be shortened. */
export function protectedReason(sample: string, origin: Producer, family?: Family): string | undefined {
  const script = parseScript(origin.command ?? '');
  const printed = printedBy(script);
  // Hosts join a server's name to a tool's in many ways: `mcp__trc__restore`, `trc.restore`, `readFile`.
  const tool = snakeCaseOf(origin.tool?.slice(-64) ?? '');
  if (origin.tool && origin.skipTools.includes(origin.tool)) return 'the output of a skipped tool';
  if (switchesOff(script)) return 'the output of a command with TRC_DISABLE=1';
  if (printed === 'own' || OWN_TOOL.test(tool)) return 'the output of trc';
  // The rest are guesses, which a stated family overrules.
  if (family) return family === 'protected' ? 'text of the family "protected"' : undefined;
  if (printed === 'source' || READING_TOOL.test(tool)) return 'a file read';
  if (printed === 'diff' || isMostlyDiff(sample) || isMostlyJsonPatches(sample)) return 'a diff';
  return printed && isCode(sample, printed === 'download of code') ? 'a file read' : undefined;
}

/** Whether only a part of the output is protected, and a run may stand beside it, as in `git diff; npm test`. */
export function mayHoldRun(origin: Producer, family?: Family): boolean {
  const isAllProtected = protectedReason('', { ...origin, command: undefined }, family) !== undefined;
  return !isAllProtected && !switchesOff(parseScript(origin.command ?? '')) && stepsOf(origin.command).length > 0;
}

/** A URL that ends in `.py` may still give a web page or JSON. Text from any other URL must read as code. */
function isCode(download: string, isNamedAsCode: boolean): boolean {
  const start = download.slice(0, JUDGED_CHARS);
  if (PAGE_OR_JSON.test(start.replace(TRANSFER_LINES, '').trimStart())) return false;
  if (isNamedAsCode || start.startsWith('#!')) return true;
  const lines = start.split('\n').filter((line) => line.trim() !== '');
  return !start.includes('\n```') && lines.filter((line) => CODE_LINE.test(line)).length > CODE_SHARE * lines.length;
}
