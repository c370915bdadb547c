import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { CompressorError } from '../../base/errors.ts';
import { HOOK_FILE } from '../common/commands.ts';
import type { ToolResult } from '../common/contract.ts';
import { noteActivity } from './activity.ts';
import type { HookCall } from './context.ts';
import { completeFromTranscript, openFullCopy } from './host-files.ts';
import { shortenAndDeliver } from './shortener.ts';

/** The reply for a result that may need shortening; nothing if it is to go through. */
export async function replyToResult(decoded: ToolResult, call: HookCall): Promise<unknown> {
  const result = decoded.transcript ? await completeFromTranscript(decoded.transcript) : decoded;
  if (!result) throw new CompressorError('BAD_FILE', 'the transcript has no exit code for the call');

  const copy = result.fullCopy && (await openFullCopy(result.fullCopy));
  const { listener } = result;
  const job = {
    ...result,
    source: copy ?? result.text,
    wasCut: !copy && result.wasCut,
    listener: listener && { ...listener, agent: `${call.flags.scope ?? 'user'}/${listener.agent}` },
    restoreTool: call.host.restoreTool,
    timeoutMs: call.timeoutMs,
    isCountedElsewhere: await runsBesideUsersHook(call),
  };
  let reply: unknown;
  try {
    const happened = await shortenAndDeliver(job, call.configuration, (short) => {
      reply = result.reply(short);
      return true;
    });
    noteActivity(call.name, 'call', happened);
    return reply;
  } finally {
    await copy?.close();
  }
}

/** A project's hook still answers then, since the user's may not be trusted, but leaves the counting to it. */
async function runsBesideUsersHook({ host, flags }: HookCall): Promise<boolean> {
  if (flags.scope !== 'project' || !host.userHooksFile) return false;
  return (await readFile(host.userHooksFile(process.env, homedir()), 'utf8').catch(() => '')).includes(HOOK_FILE);
}
