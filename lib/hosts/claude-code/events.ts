import * as v from 'valibot';
import { CLAUDE_CODE_PREVIEW_CHARS as PREVIEW_CHARS, sentByClaudeCode } from '../../operations/host-cuts.ts';
import type { Ceiling, FullCopy, Host, HostEvent, HostResult } from '../common/contract.ts';
import { type HookPayload, hookDecoder, type Origin } from '../common/hook-protocol.ts';
import { checked, commandIn, ignored, textOfBlock, textOfBlocks, withText } from '../common/payload.ts';

export const ENV_FILE_VARIABLE = 'CLAUDE_ENV_FILE';
/** After our hook, the host saves a longer search result to a file, and sends only a preview. */
const GREP_CHARS = 20_000;
/** A longer reply would be saved and previewed too. */
const REPLY_CHARS = 25_000;
/** The last block of a result with an image, which the host cuts before our hook and does not save. */
const CUT_NOTICE = /^\s*\[OUTPUT TRUNCATED - exceeded \d+ token limit\]/;
const SAVED_NOTICE = /^Error: result \([^)\n]*\) exceeds maximum allowed tokens\. Output has been saved to (.+)\.\n/;

const ShellResponse = v.object({
  stdout: v.string(),
  interrupted: v.optional(v.boolean()),
  isImage: v.optional(v.boolean()),
  persistedOutputPath: v.optional(v.string()),
  persistedOutputSize: v.optional(v.number()),
  returnCodeInterpretation: v.optional(v.unknown()),
  backgroundTaskId: v.optional(v.unknown()),
});
const GrepResponse = v.object({ content: v.optional(v.string()) });
const McpResponse = v.union([v.string(), v.array(v.unknown())]);

const ceilingOf = (size: number): Ceiling => ({ size, sizeOf: (short) => short.length });

/** A result whose `reply` gives the new `tool_response`. */
type Output = Omit<HostResult, keyof Origin>;

function decodeResult(payload: HookPayload, origin: Origin): HostEvent {
  const output = outputOf(payload, origin.tool);
  if (!output) return ignored('a result that is left alone');
  const reply = (short: string): unknown => ({
    hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: output.reply(short) },
  });
  return { kind: 'result', result: { ...origin, ceiling: ceilingOf(REPLY_CHARS), ...output, reply } };
}

function outputOf(payload: HookPayload, tool: string): Output | undefined {
  if (tool === 'Bash') return shellOutput(payload);
  if (tool.startsWith('mcp__')) return mcpOutput(payload);
  if (tool !== 'Grep') return undefined;
  const response = checked(GrepResponse, payload.tool_response);
  const text = response.content ?? '';
  return {
    text,
    hostChars: text.length > GREP_CHARS ? PREVIEW_CHARS : text.length,
    ceiling: ceilingOf(GREP_CHARS),
    reply: (content) => ({ ...response, content }),
  };
}

/** The host also reports as a success a command that goes on in the background, or whose status 1 means "no match". */
export const isPlainSuccess = (response: v.InferInput<typeof ShellResponse>): boolean =>
  !response.interrupted && !response.backgroundTaskId && !response.returnCodeInterpretation;

function shellOutput({ tool_input, tool_response }: HookPayload): Output | undefined {
  // With these two fields in the reply, the model would get only its first 2 KB.
  const { persistedOutputPath: file, persistedOutputSize: _, ...response } = checked(ShellResponse, tool_response);
  if (response.isImage) return undefined;
  return {
    command: commandIn(tool_input),
    exitCode: isPlainSuccess(response) ? 0 : undefined,
    text: response.stdout,
    wasCut: file !== undefined,
    fullCopy: file === undefined ? undefined : { file },
    hostChars: file === undefined ? response.stdout.length : PREVIEW_CHARS,
    reply: (stdout) => ({ ...response, stdout }),
  };
}

function mcpOutput(payload: HookPayload): Output {
  const response = checked(McpResponse, payload.tool_response);
  if (typeof response !== 'string') return blocksOutput(response);
  const fullCopy = savedCopy(response, payload);
  const hostChars = sentByClaudeCode(response);
  return { text: fullCopy ? '' : response, fullCopy, hostChars, reply: (short) => short };
}

function blocksOutput(response: readonly unknown[]): Output {
  const wasCut = CUT_NOTICE.test(textOfBlock(response.at(-1)) ?? '');
  const [blocks, notice] = wasCut ? [response.slice(0, -1), response.slice(-1)] : [response, []];
  const text = textOfBlocks(blocks);
  const hasMedia = blocks.some((block) => textOfBlock(block) === undefined);
  const hostChars = sentByClaudeCode(text, { hasMedia });
  return { text, wasCut, hostChars, reply: (short) => [...withText(blocks, short), ...notice] };
}

/** A server could imitate the host's notice, so its path counts only inside this session's own folder. */
function savedCopy(notice: string, { transcript_path }: HookPayload): FullCopy | undefined {
  const file = SAVED_NOTICE.exec(notice)?.[1];
  if (!file || !transcript_path) return undefined;
  return { file, within: `${folderOf(transcript_path)}/tool-results` };
}

const folderOf = (transcript: string): string => transcript.replace(/\.jsonl$/, '');

export const host: Host = {
  restoreTool: 'mcp__trc__restore',
  decode: hookDecoder(decodeResult, {
    envFileVariable: ENV_FILE_VARIABLE,
    transcriptOfSubagent: (main, agent) => `${folderOf(main)}/subagents/agent-${agent}.jsonl`,
  }),
};
