import * as v from 'valibot';
import { toBytes } from '../../base/bytes.ts';
import { countLineEnds } from '../../base/text.ts';
import { OPENCODE_MOST, sentByOpenCode } from '../../operations/host-cuts.ts';
import type { Ceiling, Host, HostEvent, HostResult } from '../common/contract.ts';
import { checked, commandIn, ignored, splitRemark, textOfBlocks, withText } from '../common/payload.ts';

/** After us, the host cuts an MCP result at whichever of these comes first. */
const { bytes: MCP_BYTES, lines: MCP_LINES } = OPENCODE_MOST;
const MCP_CEILING: Ceiling = {
  size: MCP_BYTES,
  sizeOf: (short) => Math.max(toBytes(short).length, Math.ceil(((countLineEnds(short) + 1) * MCP_BYTES) / MCP_LINES)),
};
/** The host's own remark at the end of an output, on a time-out for instance. Its full copy lacks it. */
const REMARK = /\n\n<(shell|bash)_metadata>\n[^<]{0,2000}<\/\1_metadata>$/;
/** In code mode, a call that a script makes has the id of the script's own call, a slash and a number. */
const SCRIPT_CALL = /\/\d+$/;
/** The built-in agents that get every MCP tool. Kilo's name for `build` is `code`. */
const AGENTS_WITH_ALL_TOOLS = ['build', 'code', 'general'];
export const hasAllTools = (agent = ''): boolean => AGENTS_WITH_ALL_TOOLS.includes(agent);

const IndexRequest = v.object({ past: v.array(v.unknown()), agent: v.optional(v.string()) });
const BusEvent = v.object({ type: v.string(), properties: v.object({ sessionID: v.optional(v.string()) }) });
const AfterExecution = v.object({
  input: v.object({
    tool: v.optional(v.string()),
    sessionID: v.optional(v.string()),
    callID: v.optional(v.string()),
    args: v.optional(v.unknown()),
  }),
  output: v.object({
    output: v.optional(v.string()),
    content: v.optional(v.array(v.unknown())),
    metadata: v.optional(v.unknown()),
  }),
  directory: v.optional(v.string()),
  agent: v.optional(v.string()),
});
const ShellMetadata = v.object({
  exit: v.nullish(v.number()),
  truncated: v.optional(v.boolean()),
  outputPath: v.optional(v.string()),
});

/**
 * Takes an event of the host's bus, the messages up to a summary, or the arguments of `tool.execute.after`. A reply is
 * the `index` or the new `output`.
 */
function decode(payload: unknown): ReturnType<Host['decode']> {
  if (v.is(BusEvent, payload)) {
    const isCompaction = payload.type === 'session.compacted';
    return { kind: 'session', compacted: isCompaction ? payload.properties.sessionID : undefined };
  }
  if (v.is(IndexRequest, payload)) {
    const past = { records: payload.past, mayLackRestoreTool: !hasAllTools(payload.agent) };
    return { kind: 'session', past, guide: (index) => ({ index }) };
  }
  const execution = checked(AfterExecution, payload);
  return { ...decodeResult(execution), folder: execution.directory };
}

function decodeResult({ input, output, agent }: v.InferInput<typeof AfterExecution>): HostEvent {
  const { tool, sessionID, callID = '', args } = input;
  if (SCRIPT_CALL.test(callID)) return ignored('a result that a script reads');
  // A subagent has a session of its own.
  const listener = sessionID ? { session: sessionID, agent: 'main' } : undefined;
  const mayLackRestoreTool = !hasAllTools(agent);
  const { content } = output;
  if (tool && content) {
    const text = textOfBlocks(content);
    const reply = (short: string): unknown => ({ ...output, content: withText(content, short) });
    const result = {
      tool,
      listener,
      mayLackRestoreTool,
      text,
      hostChars: sentByOpenCode(text),
      ceiling: MCP_CEILING,
      reply,
    };
    return { kind: 'result', result };
  }
  if (tool !== 'bash' || output.output === undefined) return ignored('a result that is left alone');

  const { exit, truncated, outputPath } = checked(ShellMetadata, output.metadata ?? {});
  const [text, remark] = splitRemark(output.output, REMARK);
  const result: HostResult = {
    tool,
    listener,
    mayLackRestoreTool,
    command: commandIn(args),
    exitCode: exit ?? undefined,
    text,
    wasCut: truncated,
    fullCopy: truncated && outputPath ? { file: outputPath } : undefined,
    hostChars: text.length,
    reply: (short) => ({ ...output, output: short + remark }),
  };
  return { kind: 'result', result };
}

export const host: Host = {
  restoreTool: 'trc_restore',
  decode,
};
