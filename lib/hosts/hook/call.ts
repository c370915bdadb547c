import { loadConfiguration } from '../../config/settings.ts';
import { isSmall } from '../../operations/request.ts';
import type { HostEvent } from '../common/contract.ts';
import { guidanceOf } from '../common/policy.ts';
import { noteActivity, noteError } from './activity.ts';
import type { HookCall } from './context.ts';

/** The reply to an event under the user's settings; nothing for silence. */
export async function replyTo(
  event: Exclude<HostEvent, { kind: 'ignored' }>,
  given: Omit<HookCall, 'configuration'>,
): Promise<unknown> {
  const call = { ...given, configuration: loadConfiguration({}, given.folder) };
  if (event.kind === 'session') return replyToSession(event, call);
  if (event.kind === 'restore') return event.reply(await (await import('./restore.ts')).restoreFor(event, call));
  if (call.configuration.disabled) return noteActivity(call.name, 'call', 'passed through: TRC_DISABLE=1');
  if (!event.result.fullCopy && isSmall(event.result.text.length, call.configuration.settings))
    return noteActivity(call.name, 'call', 'passed through: a small result');
  return (await import('./result.ts')).replyToResult(event.result, call);
}

async function replyToSession(event: HostEvent & { kind: 'session' }, call: HookCall): Promise<unknown> {
  const { name, host, flags, configuration } = call;
  const note = (error: unknown): void => noteError(name, error);
  if (event.compacted) await (await import('./forget.ts')).forget(event.compacted, configuration).catch(note);
  if (configuration.disabled) return undefined;

  const prelude = event.preludeVariable && process.env[event.preludeVariable];
  if (prelude && !flags.noFailureTrap) await (await import('./trap.ts')).addTrap(prelude, call).catch(note);
  const guidance = guidanceOf(flags.policy ?? 'off', host.restoreTool);
  return guidance ? event.guide?.(guidance) : undefined;
}
