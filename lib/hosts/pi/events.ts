import * as v from 'valibot';
import type { Host, HostResult } from '../common/contract.ts';
import { checked, commandIn, ignored, splitRemark, textOfBlocks, withText } from '../common/payload.ts';

const RESTORE_TOOL = 'mcp__trc__restore';
/** The host's last line after a command that failed, timed out or was stopped. Its full copy lacks it. */
const REMARK = /\n\nCommand (?:exited with code|timed out|aborted|terminated)[^\n]*$/;

const Compaction = v.object({ compacted: v.string() });
const FinishedCall = v.object({
  toolName: v.string(),
  input: v.optional(v.unknown()),
  content: v.array(v.unknown()),
  fullOutputPath: v.optional(v.string()),
  exitCode: v.nullish(v.number()),
  session: v.optional(v.string()),
  activeTools: v.optional(v.array(v.string())),
  cwd: v.optional(v.string()),
});

/** Takes what our extension sends: a compaction, or a finished call. A reply is the result's new `content`. */
function decode(payload: unknown): ReturnType<Host['decode']> {
  if (v.is(Compaction, payload)) return { kind: 'session', compacted: payload.compacted };
  const { toolName: tool, content, fullOutputPath, session, activeTools, ...call } = checked(FinishedCall, payload);
  const isShell = tool === 'bash';
  if (!isShell && !tool.startsWith('mcp__')) return ignored('a result that is left alone');

  const sent = textOfBlocks(content);
  const [text, remark] = isShell ? splitRemark(sent, REMARK) : [sent, ''];
  const result: HostResult = {
    tool,
    listener: session ? { session, agent: 'main' } : undefined,
    mayLackRestoreTool: !activeTools?.includes(RESTORE_TOOL),
    command: isShell ? commandIn(call.input) : undefined,
    exitCode: isShell ? (call.exitCode ?? undefined) : undefined,
    text,
    // The host makes all its cuts before us, and saves the whole whenever it does.
    wasCut: fullOutputPath !== undefined,
    fullCopy: fullOutputPath === undefined ? undefined : { file: fullOutputPath },
    hostChars: text.length,
    reply: (short) => ({ content: withText(content, short + remark) }),
  };
  return { kind: 'result', result, folder: call.cwd };
}

export const host: Host = {
  restoreTool: RESTORE_TOOL,
  decode,
};
