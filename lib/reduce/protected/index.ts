import { type Printed, printedBy, switchesOff } from '../command/printed.ts';
import { parseScript } from '../command/shell.ts';
import { isMostlyDiff } from './diff.ts';
import { isOwnTool, isReadingTool } from './tools.ts';

/** Where an output came from, as far as anyone told us. */
export interface Origin {
  readonly command: string | undefined;
  readonly tool: string | undefined;
  readonly skipTools: readonly string[];
}

const REASONS: Record<Printed, string> = { diff: 'a diff', source: 'a file read', own: 'the output of trc' };

/** What makes the text one that must come back byte for byte, such as "a diff". Nothing, if it may be shortened. */
export function protectedReason(sample: string, { command, tool, skipTools }: Origin): string | undefined {
  return (
    (tool ? reasonOfTool(tool, skipTools) : undefined) ??
    (command ? reasonOfCommand(command) : undefined) ??
    (isMostlyDiff(sample) ? REASONS.diff : undefined)
  );
}

function reasonOfTool(tool: string, skipTools: readonly string[]): string | undefined {
  if (skipTools.includes(tool)) return 'the output of a skipped tool';
  if (isOwnTool(tool)) return REASONS.own;
  return isReadingTool(tool) ? REASONS.source : undefined;
}

function reasonOfCommand(command: string): string | undefined {
  const script = parseScript(command);
  if (switchesOff(script)) return 'the output of a command with TRC_DISABLE=1';
  const printed = printedBy(script);
  return printed && REASONS[printed];
}
