import * as v from 'valibot';
import type { Host, HostEvent, ToolResult } from '../common/contract.ts';
import { checked, commandIn, ignored } from '../common/payload.ts';

const RESTORE_TOOL = 'restore_result';
/** With a small model, the host moves a longer result to a file. */
const CEILING_CHARS = 8000;
/** With any model, it moves a result over this size to a file, and sends a preview. */
const [SAVED_OVER, MCP_SAVED_OVER, PREVIEW_CHARS] = [100_000, 50_000, 1500];
/** The host lets `write_file` overwrite a file on the strength of a read, a skill is a file, and a patch a diff. */
const LEFT_ALONE = ['read_file', 'skill_view', 'patch', RESTORE_TOOL];

const Restore = v.object({ restore: v.unknown() });
const FinishedCall = v.object({ tool: v.string(), args: v.optional(v.unknown()), result: v.string() });
const Terminal = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({ output: v.string(), exit_code: v.nullish(v.number()) }),
);

/** Takes what our plugin sends: a finished call, or a call of the restore tool. A reply is `{ result }`. */
function decode(payload: unknown): HostEvent {
  if (v.is(Restore, payload)) {
    return { kind: 'restore', request: payload.restore, maxChars: CEILING_CHARS, reply: (result) => ({ result }) };
  }
  const { tool, args, result: whole } = checked(FinishedCall, payload);
  if (LEFT_ALONE.includes(tool)) return ignored('a result that is left alone');

  const terminal = tool === 'terminal' ? v.safeParse(Terminal, whole) : undefined;
  const fields = terminal?.success ? terminal.output : undefined;
  const wrap = (short: string): string => (fields ? JSON.stringify({ ...fields, output: short }) : short);
  const isSaved = whole.length > (tool.startsWith('mcp_') ? MCP_SAVED_OVER : SAVED_OVER);
  // There is no listener, since the host does not signal compaction. Nor is `full_output_path` read: only `output`
  // is known to be redacted, and a restore must not bring back what the host hid.
  const result: ToolResult = {
    tool,
    command: fields && commandIn(args),
    exitCode: fields?.exit_code ?? undefined,
    text: fields?.output ?? whole,
    wasCut: fields && (Boolean(fields.full_output_path) || fields.output.includes('[OUTPUT TRUNCATED - ')),
    hostChars: isSaved ? PREVIEW_CHARS : whole.length,
    ceiling: { size: CEILING_CHARS, sizeOf: (short) => wrap(short).length },
    reply: (short) => ({ result: wrap(short) }),
  };
  return { kind: 'result', result };
}

export const host: Host = {
  restoreTool: RESTORE_TOOL,
  decode,
};
