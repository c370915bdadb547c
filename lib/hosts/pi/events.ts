import * as v from 'valibot';
import { type FullCopy, type Host, type HostResult, TEMPORARY_FOLDER } from '../common/contract.ts';
import { checked, commandIn, ignored, splitRemark, textOfBlocks, withText } from '../common/payload.ts';

const RESTORE_TOOL = 'mcp__trc__restore';
/** The host's last line after a command that failed, timed out or was stopped. Its full copy lacks it. */
const REMARK = /\n\nCommand (?:exited with code|timed out|aborted|terminated)[^\n]*$/;
/** What stands before that line if the host has cut the output. */
const CUT = /\n\n\[Showing (?:lines|last) [^\n]*?(?:Full output: ([^\n]+)|Could not save the full output: [^\n]*)\]$/;
const SAVED_OUTPUT = /[\\/]pi-(?:bash|powershell)-[\w-]+\.log$/;
export const SHELLS = ['bash', 'powershell'];

const IndexRequest = v.object({ past: v.array(v.unknown()), activeTools: v.array(v.string()) });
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

/**
 * Takes what our extension sends: a compaction, the entries up to one, or a finished call. A reply is the `index` or
 * the result's new `content`.
 */
function decode(payload: unknown): ReturnType<Host['decode']> {
  if (v.is(Compaction, payload)) return { kind: 'session', compacted: payload.compacted };
  if (v.is(IndexRequest, payload)) {
    const past = { records: payload.past, mayLackRestoreTool: !payload.activeTools.includes(RESTORE_TOOL) };
    return { kind: 'session', past, guide: (index) => ({ index }) };
  }
  const { toolName: tool, content, fullOutputPath, session, activeTools, ...call } = checked(FinishedCall, payload);
  const isShell = SHELLS.includes(tool);
  if (!isShell && !tool.startsWith('mcp__')) return ignored('a result that is left alone');

  const sent = textOfBlocks(content);
  const [text, remark] = isShell ? splitRemark(sent, REMARK) : [sent, ''];
  // After a time-out the host gives no details and no exit code, and only its text tells of a cut.
  const cut = remark && call.exitCode == null ? CUT.exec(splitRemark(text, CUT)[1]) : null;
  const result: HostResult = {
    tool,
    listener: session ? { session, agent: 'main' } : undefined,
    mayLackRestoreTool: !activeTools?.includes(RESTORE_TOOL),
    command: isShell ? commandIn(call.input) : undefined,
    exitCode: isShell ? (call.exitCode ?? undefined) : undefined,
    text,
    // The host makes all its cuts before us.
    wasCut: fullOutputPath !== undefined || cut !== null,
    fullCopy: fullOutputPath === undefined ? copyNamed(cut?.[1]) : { file: fullOutputPath },
    hostChars: text.length,
    reply: (short) => ({ content: withText(content, short + remark) }),
  };
  return { kind: 'result', result, folder: call.cwd };
}

const copyNamed = (file = ''): FullCopy | undefined =>
  SAVED_OUTPUT.test(file) ? { file, within: TEMPORARY_FOLDER } : undefined;

export const host: Host = {
  restoreTool: RESTORE_TOOL,
  decode,
};
