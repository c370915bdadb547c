import * as v from 'valibot';
import { toBytes } from '../../base/bytes.ts';
import { sentByCodex } from '../../operations/host-cuts.ts';
import type { Environment, Host, HostEvent, HostResult, ResultEvent } from '../common/contract.ts';
import { type HookPayload, hookDecoder, type Origin } from '../common/hook-protocol.ts';
import { checked, commandIn, ignored, textOfBlock } from '../common/payload.ts';

/** The host cuts a reply at 2,500 tokens, which it reckons as four bytes each. */
const CEILING_BYTES = 9000;
const MOST_ADDRESS_CHARS = 2000;
const CUT_NOTICE = 'Warning: truncated output';
const CUT_IN_TRANSCRIPT = /\n\.\.\. (?:command output truncated for persistence|\d+ bytes omitted) \.\.\.\n/;

const McpResponse = v.object({ content: v.array(v.unknown()), structuredContent: v.optional(v.unknown()) });
const Resource = v.object({ type: v.literal('resource'), resource: v.object({ uri: v.string() }) });
const CommandRecord = v.object({
  payload: v.object({
    item: v.object({ id: v.string(), exit_code: v.number(), aggregated_output: v.nullish(v.string()) }),
  }),
});

export const isOfScript = (callId: unknown): boolean => typeof callId === 'string' && callId.startsWith('exec-');

function decodeResult(payload: HookPayload, origin: Origin): HostEvent {
  if (isOfScript(payload.tool_use_id)) return ignored('code mode, in which Codex ignores a replacement');
  if (origin.tool === 'Bash') return shellResult(payload, origin);
  if (!origin.tool.startsWith('mcp__')) return ignored('a result that is left alone');
  const response = checked(McpResponse, payload.tool_response);
  const text = textForModel(response);
  // The host would have sent each embedded resource with its address.
  const addresses = response.content.flatMap((block) => (v.is(Resource, block) ? [block.resource.uri] : []));
  const opening = addresses.length > 0 ? `Resources: ${JSON.stringify(addresses)}\n` : '';
  if (text === undefined || opening.length > MOST_ADDRESS_CHARS) {
    return ignored('an MCP result that a text cannot stand for');
  }
  const hostChars = sentByCodex(text);
  return { kind: 'result', result: { ...origin, text, hostChars, ...replacing(opening) } };
}

/** A reply replaces the host's own line with the exit code, and only the transcript has that code. */
function shellResult(payload: HookPayload, origin: Origin): HostEvent {
  const { transcript_path: file, tool_use_id: id } = payload;
  if (!file || !id) return ignored('no transcript to take the exit code from');
  const text = checked(v.string(), payload.tool_response);
  const wasCut = text.startsWith(CUT_NOTICE);
  const known = { ...origin, command: commandIn(payload.tool_input), text, wasCut, hostChars: text.length };

  const complete = (line: unknown): ResultEvent | undefined => {
    if (!v.is(CommandRecord, line) || line.payload.item.id !== id) return undefined;
    const { exit_code: exitCode, aggregated_output: recorded } = line.payload.item;
    const hasMore = wasCut && recorded && recorded.length > text.length;
    // A model that asked for little output gets no more than that, however much the transcript has.
    const size = hasMore ? Math.min(CEILING_BYTES, toBytes(text).length) : CEILING_BYTES;
    const fuller = hasMore ? { text: recorded, wasCut: CUT_IN_TRANSCRIPT.test(recorded) } : {};
    const opening = `Process exited with code ${exitCode}\n`;
    return { kind: 'result', result: { ...known, ...fuller, exitCode, ...replacing(opening, size) } };
  };
  return { kind: 'result', result: { ...known, ...replacing(''), transcript: { file, needle: id, complete } } };
}

/** The model gets structured content instead of the blocks. Undefined if a reply would lose an image or digits. */
function textForModel({ content, structuredContent }: v.InferInput<typeof McpResponse>): string | undefined {
  if (content.some((block) => textOfBlock(block) === undefined)) return undefined;
  if (structuredContent === undefined || structuredContent === null) return content.map(textOfBlock).join('\n');
  let isExact = true;
  const text = JSON.stringify(structuredContent, (_, value: unknown) => {
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) isExact = false;
    return value;
  });
  return isExact ? text : undefined;
}

function replacing(opening: string, size = CEILING_BYTES): Pick<HostResult, 'ceiling' | 'reply'> {
  return {
    ceiling: { size, sizeOf: (short) => toBytes(opening + short).length },
    reply: (short) => ({ continue: false, stopReason: opening + short }),
  };
}

export const userFolderOf = (env: Environment, home: string): string => env.CODEX_HOME || `${home}/.codex`;

export const host: Host = {
  restoreTool: 'mcp__trc__restore',
  decode: hookDecoder(decodeResult),
  userHooksFile: (env, home) => `${userFolderOf(env, home)}/hooks.json`,
};
