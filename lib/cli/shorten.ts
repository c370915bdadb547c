import type { Configuration } from '../config/settings.ts';
import { compressStream, recordSaving } from '../operations/compress.ts';
import { type Outcome, reportOf } from '../operations/outcome.ts';
import type { ByteSource } from '../operations/read.ts';
import { compressOptions } from '../options/compress.ts';
import { type Given, settle, toggle } from '../options/option.ts';
import { storeOptions } from '../options/store.ts';
import { openStore } from '../store/open.ts';
import { configure } from './configure.ts';
import { print, warn } from './io.ts';

/** The flags that `compress` and `run` share. */
export const shortenFlags = {
  ...compressOptions,
  json: toggle('Print a JSON report instead of the text'),
  strict: toggle('Exit 2 when the result is incomplete'),
  noStore: toggle('Do not keep the original'),
  ...storeOptions,
};
export type ShortenFlags = Given<typeof shortenFlags>;

/** Shortens a source as the flags and settings say, and prints the result. Resolves to whether it is complete. */
export async function shortenAndPrint(
  source: ByteSource,
  flags: ShortenFlags,
  write: typeof print = print,
): Promise<boolean> {
  const configuration = configure(flags);
  if (configuration.disabled && !flags.json) {
    for await (const chunk of source) if (!(await write(chunk))) break;
    return true;
  }

  const store = flags.noStore ? undefined : await openStore(configuration);
  try {
    const settings = settle(compressOptions, { ...flags, ...settingsInForce(configuration) });
    // A shell has one reader, so a session id alone names it.
    const request = { settings, clock: () => process.uptime() * 1000, agent: 'shell' };
    const found = await compressStream(source, request, store);
    const outcome = flags.strict ? strictly(found) : found;
    for (const { ruleId, message } of outcome.findings) if (ruleId === 'internal-error') warn(message);
    const output = flags.json ? `${JSON.stringify(reportOf(outcome))}\n` : outcome.output;
    for (const part of typeof output === 'string' ? [output] : output) if (!(await write(part))) break;
    await recordSaving(store, found, settings.tool);
    return outcome.status !== 'incomplete';
  } finally {
    await store?.close();
  }
}

function settingsInForce({ settings, disabled }: Configuration): ShortenFlags {
  if (!disabled) return settings as ShortenFlags;
  return { budgetChars: Number.MAX_SAFE_INTEGER, maxProtectedChars: Number.MAX_SAFE_INTEGER };
}

/** `--strict` wants the original kept, even where the caller turned the store off. */
function strictly(outcome: Outcome): Outcome {
  const isLost = outcome.findings.some(({ ruleId }) => ruleId === 'not-recoverable');
  return isLost ? { ...outcome, status: 'incomplete' } : outcome;
}
