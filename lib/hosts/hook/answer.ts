import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findFolders } from '../../config/folders.ts';
import type { HostEvent } from '../common/contract.ts';
import { loadHost } from '../index.ts';
import { noteActivity, noteError } from './activity.ts';
import type { HookFlags } from './context.ts';
import { readPayload } from './payload.ts';

const DEADLINE_MS = 5000;
/** The default of `minChars`. The table that has it costs too much to load here, so a test holds the two equal. */
export const USUAL_MIN_CHARS = 4000;

/**
 * Turns the event on stdin into the host's reply, or into silence. A fault is left for `doctor`, and at the deadline
 * the process ends with status 0: either way the original goes through. It rejects only for an unknown host.
 */
export async function answerHook(name: string, flags: HookFlags): Promise<string> {
  const host = await loadHost(name);
  let timer: NodeJS.Timeout | undefined;
  // Most calls never wait, and are over sooner without a timer.
  const startDeadline = (): void => {
    timer ??= setTimeout(() => {
      noteActivity(name, 'error', `the payload or the work on it did not end within ${DEADLINE_MS} ms`);
      process.exit(0);
    }, DEADLINE_MS);
  };
  try {
    const event = host.decode(await readPayload(startDeadline));
    if (event.kind === 'ignored' || isSurelySmall(event)) {
      noteActivity(name, 'call', `passed through: ${event.kind === 'ignored' ? event.why : 'a small result'}`);
      return '';
    }
    startDeadline();
    const { replyTo } = await import('./call.ts');
    const reply = await replyTo(event, {
      name,
      host,
      flags,
      folder: event.folder ?? process.cwd(),
      timeoutMs: DEADLINE_MS,
    });
    return reply === undefined ? '' : `${JSON.stringify(reply)}\n`;
  } catch (error) {
    noteError(name, error);
    return '';
  } finally {
    clearTimeout(timer);
  }
}

/** Most calls end here, before the settings are loaded. Only the user can lower the threshold; a project only raises it. */
function isSurelySmall(event: HostEvent): boolean {
  if (event.kind !== 'result' || event.result.fullCopy || event.result.text.length >= USUAL_MIN_CHARS) return false;
  const { TRC_MIN_CHARS, TRC_BUDGET_CHARS } = process.env;
  return !TRC_MIN_CHARS && !TRC_BUDGET_CHARS && !existsSync(join(findFolders().config, 'config.json'));
}
