// The part of the hook that needs the engine or the store.
import { CompressorError, isCompressorError } from '../../base/errors.ts';
import { withStore } from '../../store/open.ts';
import type { HostResult, RestoreEvent, ResultEvent, SessionEvent } from '../common/contract.ts';
import { guidanceOf } from '../common/policy.ts';
import { noteActivity, noteError } from './activity.ts';
import type { HookContext } from './context.ts';
import { runsBesideUsersHook } from './count.ts';
import { completeFromTranscript, hasOtherHook, openFullCopy, writeReplyFile } from './host-files.ts';
import { debtOf, oweIndex } from './owed.ts';
import { inScope, ownCommand, shortenAndDeliver } from './shortener.ts';
import { addTrap } from './trap.ts';

export { countSmallResult } from '../../store/disk/small-results.ts';
export { countWhole } from './shortener.ts';

/** The host's reply to an event, or nothing for silence. */
export async function replyTo(
  event: ResultEvent | SessionEvent | RestoreEvent,
  context: HookContext,
): Promise<unknown> {
  if (event.kind === 'session') return replyToSession(event, context);
  if (event.kind === 'restore') return event.reply(await restore(event, context));
  return withOwedIndex(await replyToResult(event.result, context), event.result, context);
}

async function withOwedIndex(
  reply: unknown,
  { withIndex, listener }: HostResult,
  context: HookContext,
): Promise<unknown> {
  const debt = withIndex && listener && debtOf(listener.session);
  if (!debt) return reply;
  const { owedIndex } = await import('#hook-compaction');
  const index = await owedIndex(listener.session, debt, context).catch((error) => noteError(context.name, error));
  return index ? withIndex(reply, index) : reply;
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
  if (hasOtherHook(context.host, result.tool, context.folder)) {
    return noteActivity(context.name, 'call', 'passed through: a replacement would drop what another hook adds');
  }

  const copy = result.fullCopy && (await openFullCopy(result.fullCopy));
  const job = {
    ...result,
    source: copy ?? result.text,
    wasCut: !copy && result.wasCut,
    listener: inScope(result.listener, context.flags.scope),
    restoreTool: result.restoreTool ?? context.host.restoreTool,
    timeoutMs: context.timeoutMs,
    isCountedElsewhere: runsBesideUsersHook(context),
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
  const wantsIndex = configuration.settings.compactionIndexChars > 0;
  if (wantsIndex && compacted && event.pastToCome) oweIndex(compacted, event.pastToCome);
  const past = wantsIndex && event.past;
  const program = event.mayLackRestoreTool ? ownCommand() : undefined;
  const index = past && (await (await import('#hook-compaction')).indexAfter(past, context, program).catch(note));
  const text = [guidance, index].filter(Boolean).join('\n\n');
  return text ? event.guide?.(text) : undefined;
}

/** Answers the restore tool of a host that has no MCP server of ours. If that fails, the model is told why. */
function restore({ request, maxChars, mark }: RestoreEvent, { host, configuration }: HookContext): Promise<string> {
  return withStore(configuration, async (store) => {
    try {
      if (!store) throw new CompressorError('STORE_UNAVAILABLE', 'storing is off, so nothing can be restored');
      const { restorePage } = await import('#restore-tool');
      return mark(await restorePage(store, request, host.restoreTool, maxChars));
    } catch (error) {
      if (!isCompressorError(error)) throw error;
      return JSON.stringify({ error: error.message });
    }
  });
}
