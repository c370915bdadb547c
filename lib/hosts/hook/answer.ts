// The part of the hook that runs at every tool call. Most calls end here, so it loads neither the engine nor the store.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CompressorError } from '../../base/errors.ts';
import { findFolders } from '../../config/folders.ts';
import { enableCompileCache, LARGE_BYTES, prepareFor } from '../../config/v8.ts';
import { isSmall } from '../../operations/request.ts';
import { countQuickly } from '../../store/disk/quick-count.ts';
import type { PassedResult } from '../common/contract.ts';
import { loadHost } from '../index.ts';
import { noteActivity, noteError } from './activity.ts';
import type { HookFlags } from './context.ts';
import { isCountedAtSource, runsBesideUsersHook } from './count.ts';
import { debtOf } from './owed.ts';

const DEADLINE_MS = 5000;
const MAX_PAYLOAD_MIB = 32;
/** The default of `minChars`. Loading the settings would add a tenth to a small call, so a test holds the two equal. */
export const USUAL_MIN_CHARS = 4000;

/**
 * Turns the event on stdin into the host's reply, or into silence. A fault is left for `doctor`, and at the deadline
 * the process ends with status 0: either way the original goes through. It rejects only for an unknown host.
 */
export async function answerHook(name: string, flags: HookFlags): Promise<string> {
  const host = await loadHost(name);
  const deadline = setTimeout(() => {
    noteActivity(name, 'error', `the payload or the work on it did not end within ${DEADLINE_MS} ms`);
    process.exit(0);
  }, DEADLINE_MS);
  const passThrough = (why: string): string => {
    noteActivity(name, 'call', `passed through: ${why}`);
    return '';
  };

  try {
    const event = host.decode(await readPayload());
    const seen = event.kind === 'result' ? event.result : event.kind === 'ignored' ? event.passed : undefined;
    const counted = seen && !isCountedAtSource(seen) && !runsBesideUsersHook({ host, flags }) ? seen : undefined;
    const smallWhy = event.kind === 'ignored' ? event.why : 'a small result';
    if (event.kind === 'ignored' && !seen) return passThrough(event.why);
    const carrier = event.kind === 'result' && event.result.withIndex && event.result.listener;
    const owesIndex = carrier && debtOf(carrier.session);
    if (seen && !owesIndex && isSurelySmall(seen)) {
      if (counted && process.env.TRC_DISABLE !== '1') await countSmall(counted, process.env.TRC_STORE);
      return passThrough(smallWhy);
    }

    enableCompileCache();
    const { loadConfiguration } = await import('#settings');
    const folder = event.folder ?? process.cwd();
    const configuration = loadConfiguration({}, folder);
    if (seen && configuration.disabled) return passThrough('TRC_DISABLE=1');
    if (seen && !owesIndex && !seen.fullCopy && isSmall(seen.text.length, configuration.settings)) {
      if (counted) await countSmall(counted, configuration.settings.store);
      return passThrough(smallWhy);
    }

    const { replyTo, countWhole } = await import('#hook-reply');
    prepareFor(LARGE_BYTES.forEngine)(seen?.text.length ?? 0);
    let reply: unknown;
    try {
      if (event.kind === 'ignored') return passThrough(event.why);
      reply = await replyTo(event, { name, host, flags, folder, configuration, timeoutMs: DEADLINE_MS });
      return reply === undefined ? '' : `${JSON.stringify(reply)}\n`;
    } finally {
      // After a fault, too, the model gets the result whole.
      if (counted && reply === undefined) await countWhole(counted, configuration);
    }
  } catch (error) {
    noteError(name, error);
    return '';
  } finally {
    clearTimeout(deadline);
  }
}

/** `store` is that setting. */
async function countSmall({ hostChars }: PassedResult, store: string | undefined): Promise<void> {
  const { data } = findFolders();
  if (store === 'off' || store === 'memory' || countQuickly(data, hostChars)) return;
  (await import('#hook-reply')).countSmallResult(data, store, hostChars);
}

/** Small under the default settings, which are in force: only the user can lower the threshold, not a project. */
function isSurelySmall({ fullCopy, text }: PassedResult): boolean {
  if (fullCopy || text.length >= USUAL_MIN_CHARS) return false;
  const { TRC_MIN_CHARS, TRC_BUDGET_CHARS } = process.env;
  return !TRC_MIN_CHARS && !TRC_BUDGET_CHARS && !existsSync(join(findFolders().config, 'config.json'));
}

/** Reads one JSON value from stdin. Input past the cap is read and dropped, so that the host's write does not fail. */
async function readPayload(): Promise<unknown> {
  const cap = MAX_PAYLOAD_MIB * 2 ** 20;
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise((resolve, reject) => {
    process.stdin.on('end', resolve).on('error', reject);
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= cap) chunks.push(chunk);
    });
  });
  if (size > cap) throw new CompressorError('BAD_DOCUMENT', `the payload is over ${MAX_PAYLOAD_MIB} MiB`);
  try {
    // `trimStart` drops a byte order mark, and is quicker to start than a `TextDecoder`.
    return JSON.parse(Buffer.concat(chunks).toString().trimStart());
  } catch {
    throw new CompressorError('BAD_DOCUMENT', 'the payload is not JSON');
  }
}
