import * as v from 'valibot';
import type { Host, HostEvent, ToolResult } from '../common/contract.ts';
import { checked, commandIn, ignored, textOfBlocks, withText } from '../common/payload.ts';

/** The host cuts an MCP result at 50 KB, after us. */
const MCP_CHARS = 51_200;
/** The host's own remark at the end of an output, on a time-out for instance. Its full copy lacks it. */
const REMARK = /\n\n<(shell|bash)_metadata>\n[^<]{0,2000}<\/\1_metadata>$/;

const BusEvent = v.object({ type: v.string(), properties: v.object({ sessionID: v.optional(v.string()) }) });
const AfterExecution = v.object({
  input: v.object({ tool: v.optional(v.string()), sessionID: v.optional(v.string()), args: v.optional(v.unknown()) }),
  output: v.object({
    output: v.optional(v.string()),
    content: v.optional(v.array(v.unknown())),
    metadata: v.optional(v.unknown()),
  }),
  directory: v.optional(v.string()),
});
const ShellMetadata = v.object({
  exit: v.nullish(v.number()),
  truncated: v.optional(v.boolean()),
  outputPath: v.optional(v.string()),
});

/** Takes an event of the host's bus, or the arguments of `tool.execute.after`. A reply is the new `output`. */
function decode(payload: unknown): ReturnType<Host['decode']> {
  if (v.is(BusEvent, payload)) {
    const isCompaction = payload.type === 'session.compacted';
    return { kind: 'session', compacted: isCompaction ? payload.properties.sessionID : undefined };
  }
  const call = checked(AfterExecution, payload);
  return { ...decodeResult(call), folder: call.directory };
}

function decodeResult({ input: { tool, sessionID, args }, output }: v.InferInput<typeof AfterExecution>): HostEvent {
  // A subagent has a session of its own.
  const listener = sessionID ? { session: sessionID, agent: 'main' } : undefined;
  const { content } = output;
  if (tool && content) {
    const text = textOfBlocks(content);
    const reply = (short: string): unknown => ({ ...output, content: withText(content, short) });
    return { kind: 'result', result: { tool, listener, text, hostChars: Math.min(text.length, MCP_CHARS), reply } };
  }
  if (tool !== 'bash' || output.output === undefined) return ignored('a result that is left alone');

  const { exit, truncated, outputPath } = checked(ShellMetadata, output.metadata ?? {});
  const remark = REMARK.exec(output.output)?.[0] ?? '';
  const result: ToolResult = {
    tool,
    listener,
    command: commandIn(args),
    exitCode: exit ?? undefined,
    text: output.output.slice(0, output.output.length - remark.length),
    wasCut: truncated,
    fullCopy: truncated && outputPath ? { file: outputPath } : undefined,
    hostChars: output.output.length,
    reply: (short) => ({ ...output, output: short + remark }),
  };
  return { kind: 'result', result };
}

export const host: Host = {
  restoreTool: 'trc_restore',
  decode,
};
