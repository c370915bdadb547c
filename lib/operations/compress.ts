import { mainProgramOf } from '../engine/classify/command/label.ts';
import type { Store } from '../store/contract.ts';
import { asRepeat, decide } from './decide.ts';
import { type Keeper, NOT_STORED, OriginalWriter } from './keep.ts';
import type { Outcome } from './outcome.ts';
import { type ByteSource, type LinePatterns, read, readWhole } from './read.ts';
import { render, renderOriginal } from './render.ts';
import { type CompressRequest, questionOf } from './request.ts';
import { sinceLastRun } from './runs.ts';

/**
 * Shortens a stream, and stores its original before the ref leaves. The chunks are kept, so a source must not reuse
 * its buffers. Call `recordSaving` once the outcome has been delivered.
 */
export async function compressStream(
  source: ByteSource,
  request: CompressRequest,
  store: Keeper | undefined,
): Promise<Outcome> {
  const writer = new OriginalWriter(store, request.settings.secrets);
  const { reading, run } = await sinceLastRun(await read(source, request, writer), request, store);

  const decision = decide(reading, request);
  if (decision.kind === 'pass') return { ...renderOriginal(reading, decision), run };

  const recovery = await writer.finish(reading.unstored, reading.masks);
  const isRepeat =
    reading.kind === 'reduced' &&
    !reading.protectedChars &&
    'ref' in recovery &&
    (await wasSentBefore(recovery.ref, reading.secretsHash, request, store));

  return { ...render(reading, isRepeat ? asRepeat(decision, reading) : decision, recovery, request), run };
}

/** The same with no store, and so synchronous. */
export function compressText(text: string, request: CompressRequest, patterns: LinePatterns): Outcome {
  const reading = readWhole(text, request, patterns);
  const decision = decide(reading, request);
  return decision.kind === 'pass' ? renderOriginal(reading, decision) : render(reading, decision, NOT_STORED, request);
}

async function wasSentBefore(
  ref: string,
  secretsHash: string | undefined,
  request: CompressRequest,
  store: Keeper | undefined,
): Promise<boolean> {
  const { session, keep } = request.settings;
  const { query, fields } = questionOf(request.settings);
  // With `--keep`, a query or fields, the caller asks for what the earlier answer may have lacked.
  if (!store?.noteSent || !session || !request.agent || keep.length > 0 || query || fields) return false;
  // Sending the result again is always safe.
  return store.noteSent({ session, agent: request.agent }, ref, secretsHash).catch(() => false);
}

/** The name under which a result is counted: the program that a shell ran, or else the tool. */
export function labelOf({
  command,
  tool,
}: {
  command?: string | undefined;
  tool?: string | undefined;
}): string | undefined {
  return mainProgramOf(command) ?? tool;
}

/** Counts a delivered text in the statistics, shortened or whole. Only what the host would have sent counts. */
export async function recordSaving(
  store: Pick<Store, 'record' | 'recordWhole'> | undefined,
  { output, status, ref, inputChars, usedChars }: Outcome,
  tool: string | undefined,
  hostChars: number = inputChars,
): Promise<void> {
  const charsIn = Math.min(inputChars, hostChars);
  if (typeof output !== 'string') return store?.recordWhole?.({ tool, chars: charsIn });
  const kind = status === 'reused' ? 'reused' : 'shortened';
  await store?.record({ kind, tool, ref: ref ?? undefined, charsIn, charsOut: usedChars });
}
