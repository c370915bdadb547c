// The part of the hook that needs the engine or the store.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { CompressorError, isCompressorError } from '../../base/errors.ts';
import { restorePage } from '../../operations/restore-tool.ts';
import { withStore } from '../../store/open.ts';
import { HOOK_FILE } from '../common/commands.ts';
import type { HostResult, RestoreEvent, ResultEvent, SessionEvent } from '../common/contract.ts';
import { guidanceOf } from '../common/policy.ts';
import { noteActivity, noteError } from './activity.ts';
import type { HookContext } from './context.ts';
import { completeFromTranscript, openFullCopy, writeReplyFile } from './host-files.ts';
import { inScope, shortenAndDeliver } from './shortener.ts';
import { addTrap } from './trap.ts';

/** The host's reply to an event, or nothing for silence. */
export async function replyTo(
  event: ResultEvent | SessionEvent | RestoreEvent,
  context: HookContext,
): Promise<unknown> {
  if (event.kind === 'session') return replyToSession(event, context);
  if (event.kind === 'restore') return event.reply(await restore(event, context));
  return replyToResult(event.result, context);
}

/** The reply for a result that may need shortening; nothing if it is to go through. */
async function replyToResult(decoded: HostResult, context: HookContext): Promise<unknown> {
  const event = decoded.transcript ? await completeFromTranscript(decoded.transcript) : { result: decoded };
  if (!event) throw new CompressorError('BAD_FILE', "the host's transcript has no record of the call");
  if (!('result' in event)) return noteActivity(context.name, 'call', `passed through: ${event.why}`);
  const { result } = event;
  if (result.mayLackRestoreTool && result.command === undefined) {
    return noteActivity(context.name, 'call', 'passed through: its agent may have no way to restore');
  }

  const copy = result.fullCopy && (await openFullCopy(result.fullCopy));
  const job = {
    ...result,
    source: copy ?? result.text,
    wasCut: !copy && result.wasCut,
    listener: inScope(result.listener, context.flags.scope),
    restoreTool: result.restoreTool ?? context.host.restoreTool,
    timeoutMs: context.timeoutMs,
    isCountedElsewhere: await runsBesideUsersHook(context),
  };
  let reply: unknown;
  try {
    const happened = await shortenAndDeliver(job, context.configuration, async (short) => {
      const { replyFile } = result;
      reply = result.reply(replyFile ? await writeReplyFile(replyFile.folder, replyFile.contentOf(short)) : short);
      return true;
    });
    noteActivity(context.name, 'call', happened);
    return reply;
  } finally {
    await copy?.close();
  }
}

/** With hooks in both scopes, both answer, since the user's may not be trusted. Only the user's counts the saving. */
async function runsBesideUsersHook({ host, flags }: HookContext): Promise<boolean> {
  if (flags.scope !== 'project' || !host.userHooksFile) return false;
  return (await readFile(host.userHooksFile(process.env, homedir()), 'utf8').catch(() => '')).includes(HOOK_FILE);
}

async function replyToSession(event: SessionEvent, context: HookContext): Promise<unknown> {
  const { name, host, flags, configuration } = context;
  const { compacted, envFileVariable } = event;
  const note = (error: unknown): void => noteError(name, error);
  // After a compaction the model no longer has the earlier results, so a repeat must be sent again.
  if (compacted) await withStore(configuration, async (store) => store?.forgetSession(compacted)).catch(note);
  if (configuration.disabled) return undefined;

  const envFile = envFileVariable && process.env[envFileVariable];
  if (envFile && !flags.noFailureTrap) await addTrap(envFile, context).catch(note);
  const guidance = guidanceOf(flags.policy ?? 'off', host.restoreTool);
  const past = configuration.settings.compactionIndexChars > 0 && event.past;
  const index = past && (await (await import('#hook-compaction')).indexAfter(past, context).catch(note));
  const text = [guidance, index].filter(Boolean).join('\n\n');
  return text ? event.guide?.(text) : undefined;
}

/** Answers the restore tool of a host that has no MCP server of ours. If that fails, the model is told why. */
function restore({ request, maxChars, mark }: RestoreEvent, { host, configuration }: HookContext): Promise<string> {
  return withStore(configuration, async (store) => {
    try {
      if (!store) throw new CompressorError('STORE_UNAVAILABLE', 'storing is off, so nothing can be restored');
      return mark(await restorePage(store, request, host.restoreTool, maxChars));
    } catch (error) {
      if (!isCompressorError(error)) throw error;
      return JSON.stringify({ error: error.message });
    }
  });
}
