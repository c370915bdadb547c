import type { CompressSettings } from '../options/compress.ts';
import type { Store } from '../store/contract.ts';
import { Draft } from './draft.ts';
import { Intake, type LinePatterns } from './intake.ts';
import type { Outcome } from './outcome.ts';
import type { CompressRequest } from './request.ts';
import { Safekeeping } from './safekeeping.ts';

export type ByteSource = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/**
 * Shortens a stream, and stores its original before the ref leaves. The chunks are kept, so a source must not reuse
 * its buffers. It rejects only for a bad pattern, before reading, or with the source's own error.
 */
export async function compressStream(
  source: ByteSource,
  request: CompressRequest,
  store: Store | undefined,
): Promise<Outcome> {
  const { settings } = request;
  const intake = new Intake(request, await compilePatterns(settings));
  const safekeeping = new Safekeeping(store);
  try {
    for await (const chunk of source) await safekeeping.write(intake.push(chunk));
  } catch (error) {
    await safekeeping.giveUp('the input broke off');
    throw error;
  }

  const reading = intake.finish();
  const draft = new Draft(reading, request);
  if (draft.passed) return draft.passed;

  if (settings.secrets === 'refuse' && reading.masks > 0) await safekeeping.giveUp('it holds a secret');
  await safekeeping.write(reading.unstored);
  const recovery = await safekeeping.commit();
  const isRepeat = 'ref' in recovery && draft.isRepeatable && (await wasSentBefore(recovery.ref, request, store));
  const outcome = draft.render(recovery, isRepeat);

  await store?.record({
    kind: isRepeat ? 'reused' : 'shortened',
    tool: settings.tool,
    ref: outcome.ref ?? undefined,
    charsIn: Math.min(outcome.inputChars, request.hostChars ?? outcome.inputChars),
    charsOut: outcome.usedChars,
  });
  return outcome;
}

async function compilePatterns({ keep, drop }: CompressSettings): Promise<LinePatterns> {
  if (keep.length + drop.length === 0) return { keep: [], drop: [] };
  const { compilePattern } = await import('../base/pattern.ts');
  return {
    keep: keep.map((source) => compilePattern(source, 'keep', '--keep')),
    drop: drop.map((source) => compilePattern(source, 'drop', '--drop')),
  };
}

async function wasSentBefore(ref: string, request: CompressRequest, store: Store | undefined): Promise<boolean> {
  const { session, keep } = request.settings;
  // With `--keep` the caller asks for lines that the earlier answer may have lacked.
  if (!store || !session || !request.agent || keep.length > 0) return false;
  // Sending the result again is always safe.
  return store.noteSent({ session, agent: request.agent }, ref).catch(() => false);
}
