// Gemini CLI lets a hook replace a result only by another tool call, so the short text goes to a file for `read_file`.
import * as v from 'valibot';
import { GEMINI_MOST_CHARS, sentByGemini } from '../../operations/host-cuts.ts';
import { type Host, type HostEvent, type HostResult, REPLY_FOLDER, type Transcript } from '../common/contract.ts';
import { type HookPayload, hookDecoder, type Origin } from '../common/hook-protocol.ts';
import { checked, commandIn, ignored, splitRemark } from '../common/payload.ts';
import { otherHooks } from './other-hooks.ts';

export const SHELL_TOOL = 'run_shell_command';
/** `read_file` cuts a file that has more lines, or a longer line. */
const [READ_LINES, READ_LINE_CHARS] = [2000, 2000];
/** The host wraps what a tool printed in a tag, and puts its own lines about a command before the closing one. */
const OPENING = /^<untrusted_context[^>\n]{0,200}>\n/;
const CLOSING = /\n<\/untrusted_context>$/;
const SHELL_CLOSING =
  /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*){0,4}\n<\/untrusted_context>$/;

const Response = v.object({ llmContent: v.unknown(), error: v.optional(v.unknown()) });
const TextParts = v.pipe(v.array(v.strictObject({ text: v.string() })), v.minLength(1));
const Turn = v.object({ toolCalls: v.array(v.object({ name: v.string(), args: v.unknown() })) });

/** An output as the host wraps it for the model. */
type Wrapped = readonly [opening: string, text: string, closing: string];

function unwrap(content: string, isShell: boolean): Wrapped | undefined {
  const opening = (OPENING.exec(content)?.[0] ?? '') + (isShell ? 'Output: ' : '');
  const [rest, closing] = splitRemark(content, isShell ? SHELL_CLOSING : CLOSING);
  return opening && closing && rest.startsWith(opening) ? [opening, rest.slice(opening.length), closing] : undefined;
}

function partsOf(llmContent: unknown): string[] {
  if (typeof llmContent === 'string') return [llmContent];
  return v.is(TextParts, llmContent) ? llmContent.map(({ text }) => text) : [];
}

function decodeResult(payload: HookPayload, { listener }: Origin): HostEvent {
  const { tool_name: tool, transcript_path: transcriptFile, cwd } = payload;
  const isShell = tool === SHELL_TOOL;
  if (!isShell && !tool?.startsWith('mcp_')) return ignored('a result that is left alone');
  const { llmContent, error } = checked(Response, payload.tool_response);
  if (error) return ignored('an error, which a replacement would turn into a success');
  const parts = partsOf(llmContent).map((part) => unwrap(part, isShell));
  const text = parts.map((part) => part?.[1]).join('\n');
  // `read_file` takes a file with a NUL for a binary one.
  if (!tool || !parts[0] || parts.includes(undefined) || text.includes('\0')) {
    return ignored('a result that a text cannot stand for');
  }
  // The host's folder for this project, which it may read without asking. Inside the project, ignore files could hide it.
  const folder = transcriptFile?.replace(/\/chats\/[^/]+$/, `/${REPLY_FOLDER}`);
  if (!transcriptFile || !folder || folder === transcriptFile || (cwd && folder.startsWith(`${cwd}/`))) {
    return ignored('no folder that the host is sure to read the short text from');
  }

  const [opening, , closing] = parts[0];
  const contentOf = (short: string): string => opening + short + closing;
  const result: HostResult = {
    tool,
    listener,
    // The host does not signal compaction.
    mayLackEarlierResults: true,
    command: isShell ? commandIn(payload.tool_input) : undefined,
    exitCode: isShell ? exitCodeIn(closing) : undefined,
    text,
    hostChars: sentByGemini(text, { hasSeveralParts: parts.length > 1 }),
    ceiling: { size: GEMINI_MOST_CHARS, sizeOf: (short) => sizeForReading(contentOf(short)) },
    replyFile: { folder, contentOf },
    reply: (file_path) => ({
      hookSpecificOutput: {
        hookEventName: 'AfterTool',
        tailToolCallRequest: { name: 'read_file', args: { file_path } },
      },
    }),
  };
  return { kind: 'result', result: { ...result, transcript: onlyForMainAgent(transcriptFile, payload, result) } };
}

/** The host names a status only if it is not 0. */
function exitCodeIn(closing: string): number | undefined {
  const stated = /\nExit Code: (-?\d{1,10})\n/.exec(closing)?.[1];
  if (stated !== undefined) return Number(stated);
  return /\n(?:Exit Code|Signal): /.test(closing) ? undefined : 0;
}

/** A size that passes `GEMINI_MOST_CHARS` as soon as the text, the number of its lines or its longest line is too long. */
function sizeForReading(content: string): number {
  const lines = content.split('\n');
  const longest = lines.reduce((most, line) => Math.max(most, line.length), 0);
  const share = Math.max(lines.length / READ_LINES, longest / READ_LINE_CHARS);
  return share > 1 ? Math.ceil(share * GEMINI_MOST_CHARS) : content.length;
}

/**
 * A subagent may lack `read_file`, and would get an error in place of its result. The payload does not say whose call
 * it is, but the transcript is the main agent's, and already lists the calls of its current turn.
 */
function onlyForMainAgent(file: string, { tool_name, tool_input }: HookPayload, result: HostResult): Transcript {
  const args = JSON.stringify(tool_input);
  return {
    file,
    needle: '"toolCalls"',
    complete(line) {
      if (!v.is(Turn, line)) return undefined;
      const isOwn = line.toolCalls.some((call) => call.name === tool_name && JSON.stringify(call.args) === args);
      return isOwn ? { kind: 'result', result } : ignored("a subagent's result");
    },
  };
}

export const host: Host = {
  restoreTool: 'mcp_trc_restore',
  decode: hookDecoder(decodeResult),
  otherHooks,
};
