import * as v from 'valibot';
import { toBytes } from '../../base/bytes.ts';
import { COPILOT_MOST_BYTES } from '../../operations/host-cuts.ts';
import { type Environment, type Host, type HostEvent, type HostResult, TEMPORARY_FOLDER } from '../common/contract.ts';
import { checked, commandIn, ignored, splitRemark } from '../common/payload.ts';

/** The host saves a long output to a file, and shows our hook and the model only a notice with a preview. */
const SAVED_NOTICE =
  /^Output too large to read at once \([^)\n]*\)\. Saved to: ([^\n]{1,1000}-copilot-tool-output-[\w-]{1,80}\.txt)\n/;
/** The host's last line after a command, such as `<shellId: 2 completed with exit code 3>`. */
export const REMARK = /\n?<[^<>\n]{0,40}shellId: [^<>\n]*>$/;
/** Collects the output of a command that outlasted its own call. */
export const LATER_OUTPUT_TOOL = 'read_bash';

const Payload = v.object({
  sessionId: v.string(),
  cwd: v.optional(v.string()),
  source: v.optional(v.string()),
  transcriptPath: v.optional(v.string()),
  agentId: v.optional(v.string()),
  toolName: v.optional(v.string()),
  toolArgs: v.optional(v.unknown()),
  toolResult: v.optional(v.object({ resultType: v.string(), textResultForLlm: v.string() })),
});
type Payload = v.InferInput<typeof Payload>;

function decode(input: unknown): ReturnType<Host['decode']> {
  const payload = checked(Payload, input);
  return { ...eventOf(payload), folder: payload.cwd };
}

/** A payload does not name its event. Of the three that we ask for, each has a field that tells it apart. */
function eventOf(payload: Payload): HostEvent {
  const { sessionId, source, agentId, toolName: tool, toolArgs, toolResult } = payload;
  if (source !== undefined) {
    return { kind: 'session', guide: source === 'resume' ? undefined : (additionalContext) => ({ additionalContext }) };
  }
  if (tool === undefined) return { kind: 'session', compacted: sessionId, pastToCome: payload.transcriptPath };
  const isShell = tool === 'bash' || tool === LATER_OUTPUT_TOOL;
  // An MCP tool is named `server-tool`, and none of the host's own has a dash.
  if (toolResult?.resultType !== 'success' || !(isShell || tool.includes('-'))) {
    return ignored('a result that is left alone');
  }

  const [sent, remark] = isShell ? splitRemark(toolResult.textResultForLlm, REMARK) : [toolResult.textResultForLlm, ''];
  const file = SAVED_NOTICE.exec(sent)?.[1];
  const result: HostResult = {
    // By its own name, `read_bash` would be taken for a file read.
    tool: isShell ? 'bash' : tool,
    // A subagent has a session of its own.
    listener: { session: sessionId, agent: 'main' },
    mayLackRestoreTool: agentId !== undefined,
    command: isShell ? commandIn(toolArgs) : undefined,
    exitCode: exitCodeIn(remark),
    text: file ? '' : sent,
    fullCopy: file ? { file, within: TEMPORARY_FOLDER } : undefined,
    hostChars: sent.length,
    ceiling: { size: COPILOT_MOST_BYTES, sizeOf: (short) => toBytes(short + remark).length },
    reply: (short) => ({ modifiedResult: { ...toolResult, textResultForLlm: short + remark } }),
    withIndex: agentId ? undefined : (reply, additionalContext) => ({ ...Object(reply), additionalContext }),
  };
  return { kind: 'result', result };
}

export function exitCodeIn(remark: string): number | undefined {
  const stated = /exit code (-?\d{1,10})>$/.exec(remark)?.[1];
  return stated === undefined ? undefined : Number(stated);
}

export const userFolderOf = (env: Environment, home: string): string => env.COPILOT_HOME || `${home}/.copilot`;

export const host: Host = {
  restoreTool: 'trc-restore',
  decode,
  userHooksFile: (env, home) => `${userFolderOf(env, home)}/hooks/trc.json`,
};
