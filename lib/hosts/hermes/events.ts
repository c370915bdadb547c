import * as v from 'valibot';
import type { Host, HostEvent, HostResult } from '../common/contract.ts';
import { checked, commandIn, leftAlone } from '../common/payload.ts';

const RESTORE_TOOL = 'restore_result';
/** With a small model, the host moves a longer result to a file. */
const CEILING_CHARS = 8000;
/** With any model, it moves a result over this size to a file, and sends a preview. */
const [SAVED_OVER, MCP_SAVED_OVER, PREVIEW_CHARS] = [100_000, 50_000, 1500];
const LEFT_ALONE = [
  // The host lets `write_file` overwrite a file on the strength of a read, and a patch is a diff.
  /^(?:read_file|write_file|patch|restore_result)$/,
  // Its control tools return instructions, schemas and plans, which the model needs whole.
  /^(?:skills?|tool|todo|kanban|cronjob)(?:_|$)/,
  /^(?:delegate_task|clarify|memory)$/,
];
/** The task id of an agent that `delegate_task` started, with tool sets of its own. */
const SUBAGENT = /^(?:sa|subagent)-/;

const Restore = v.object({ restore: v.unknown() });
const FinishedCall = v.object({
  tool: v.string(),
  args: v.optional(v.unknown()),
  result: v.string(),
  session: v.optional(v.string()),
  task: v.optional(v.string()),
});
const Terminal = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({ output: v.string(), exit_code: v.nullish(v.number()), full_output_path: v.nullish(v.string()) }),
);

/** Takes what our plugin sends: a finished call, or a call of the restore tool. A reply is `{ result }`. */
function decode(payload: unknown): HostEvent {
  if (v.is(Restore, payload)) {
    return { kind: 'restore', request: payload.restore, maxChars: CEILING_CHARS, reply: (result) => ({ result }) };
  }
  const { tool, args, result: whole, session, task = '' } = checked(FinishedCall, payload);
  if (LEFT_ALONE.some((name) => name.test(tool))) return leftAlone(tool, whole);

  const terminal = tool === 'terminal' ? v.safeParse(Terminal, whole) : undefined;
  const fields = terminal?.success ? terminal.output : undefined;
  const wrap = (short: string): string => (fields ? JSON.stringify({ ...fields, output: short }) : short);
  const isSaved = whole.length > (tool.startsWith('mcp_') ? MCP_SAVED_OVER : SAVED_OVER);
  const result: HostResult = {
    tool,
    listener: session ? { session, agent: 'main' } : undefined,
    // The host does not signal compaction.
    mayLackEarlierResults: true,
    mayLackRestoreTool: SUBAGENT.test(task),
    command: fields && commandIn(args),
    exitCode: fields?.exit_code ?? undefined,
    text: fields?.output ?? whole,
    wasCut: fields && (Boolean(fields.full_output_path) || fields.output.includes('[OUTPUT TRUNCATED - ')),
    // The host has redacted this file as it has `output`.
    fullCopy: fields?.full_output_path ? { file: fields.full_output_path } : undefined,
    hostChars: isSaved ? PREVIEW_CHARS : (fields?.output ?? whole).length,
    ceiling: { size: CEILING_CHARS, sizeOf: (short) => wrap(short).length },
    reply: (short) => ({ result: wrap(short) }),
  };
  return { kind: 'result', result };
}

export const host: Host = {
  restoreTool: RESTORE_TOOL,
  decode,
};
