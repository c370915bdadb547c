import * as v from 'valibot';
import type { Host, HostEvent, HostResult } from '../common/contract.ts';
import { checked, commandIn, leftAlone } from '../common/payload.ts';
import { marked } from './untrusted.ts';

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

/** How the agent's last request offered the restore tool: by name, behind the host's `tool_search`, or not at all. */
export const Reach = v.picklist(['direct', 'bridged', 'none']);

/** The host refuses a direct call of a tool that it has hidden. */
export const restoreToolOf = (reach: v.InferInput<typeof Reach>): string | undefined =>
  ({ direct: RESTORE_TOOL, bridged: `tool_call name=${RESTORE_TOOL}`, none: undefined })[reach];

const Restore = v.object({ restore: v.unknown() });
const FinishedCall = v.object({
  tool: v.string(),
  args: v.optional(v.unknown()),
  result: v.string(),
  session: v.optional(v.string()),
  task: v.optional(v.string()),
  reach: v.nullish(Reach),
});
export const Terminal = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({ output: v.string(), exit_code: v.nullish(v.number()), full_output_path: v.nullish(v.string()) }),
);

/** Takes what our plugin sends: a finished call, or a call of the restore tool. A reply is `{ result }`. */
function decode(payload: unknown): HostEvent {
  if (v.is(Restore, payload)) {
    // The store does not know which tool a text came from, so every page is marked.
    const mark = (page: string): string => marked(page, RESTORE_TOOL);
    const maxChars = CEILING_CHARS - mark('').length;
    return { kind: 'restore', request: payload.restore, maxChars, mark, reply: (result) => ({ result }) };
  }
  const { tool, args, result: whole, session, task = '', reach } = checked(FinishedCall, payload);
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
    mayLackRestoreTool: reach ? reach === 'none' : SUBAGENT.test(task),
    restoreTool: reach ? restoreToolOf(reach) : undefined,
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
