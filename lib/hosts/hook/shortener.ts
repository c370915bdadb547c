import type { FileHandle } from 'node:fs/promises';
import { resolve } from 'node:path';
import { quote } from 'shell-quote';
import type { Configuration } from '../../config/settings.ts';
import { compressStream, labelOf, recordSaving } from '../../operations/compress.ts';
import { isUnreadable, throwIfFaulty } from '../../operations/outcome.ts';
import type { ByteSource } from '../../operations/read.ts';
import type { CompressRequest } from '../../operations/request.ts';
import { meetsCap } from '../../operations/shrink.ts';
import { compressOptions } from '../../options/compress.ts';
import { settle } from '../../options/option.ts';
import { openStore, withStore } from '../../store/open.ts';
import type { HostResult, PassedResult } from '../common/contract.ts';
import type { Scope } from '../common/setup.ts';

const CHUNK_BYTES = 1 << 18;

/** The hooks of two scopes can both get one result, so each keeps its own notes of what was sent. */
export const inScope = (listener: HostResult['listener'], scope: Scope = 'user'): HostResult['listener'] =>
  listener && { ...listener, agent: `${scope}/${listener.agent}` };

export interface Job extends Omit<HostResult, 'text' | 'reply'> {
  readonly source: string | FileHandle;
  readonly restoreTool: string;
  readonly timeoutMs: number;
  readonly isCountedElsewhere?: boolean;
}

/**
 * Shortens one result and offers it to `deliver`, which says whether the model will get it. Only then does it count as
 * a saving. Resolves to what happened, for the activity log, and rejects when the original should go through instead.
 */
export async function shortenAndDeliver(
  job: Job,
  configuration: Configuration,
  deliver: (short: string, ref: string | null) => Promise<boolean> | boolean,
): Promise<string> {
  // A store in memory would end with this process, and its refs with it.
  const store = configuration.settings.store === 'memory' ? undefined : await openStore(configuration);
  try {
    const forgetful = store && job.mayLackEarlierResults ? { ...store, noteSent: async () => false } : undefined;
    const outcome = await compressStream(bytesOf(job.source), requestOf(job, configuration), forgetful ?? store);
    throwIfFaulty(outcome, configuration.settings.secrets);
    if (isUnreadable(outcome)) return 'passed through: a result that is not UTF-8 text';
    const { output, ref, inputChars } = outcome;
    const fits = typeof output === 'string' && meetsCap(output, job.ceiling);
    if (!fits || !(await deliver(output, ref))) return 'passed through: a result that is best left whole';
    if (!job.isCountedElsewhere) await recordSaving(store, outcome, labelOf(job), job.hostChars);
    return `shortened ${inputChars} characters to ${output.length}`;
  } finally {
    await store?.close();
  }
}

/** Counts a result that is not small and went through as it was, under its tool's name. It never rejects. */
export async function countWhole(result: PassedResult, configuration: Configuration): Promise<void> {
  const whole = { tool: labelOf(result), chars: result.hostChars };
  await withStore(configuration, async (store) => store?.recordWhole(whole)).catch(() => {});
}

/** Starts this package from a shell that does not have `trc` on its PATH. This code runs from `.build/cli`. */
export const ownCommand = (): string => quote([process.execPath, resolve(import.meta.dirname, '../../bin/trc.cjs')]);

function bytesOf(source: Job['source']): ByteSource {
  if (typeof source === 'string') return [Buffer.from(source)];
  return source.createReadStream({ start: 0, autoClose: false, highWaterMark: CHUNK_BYTES });
}

function requestOf(job: Job, { settings }: Configuration): CompressRequest {
  const { tool, command, exitCode, listener, ceiling } = job;
  const hints = { tool, command, exitCode, session: listener?.session };
  const timeoutMs = Math.min(settings.timeoutMs, job.timeoutMs);
  return {
    settings: settle(compressOptions, { ...settings, ...hints, timeoutMs }),
    clock: () => process.uptime() * 1000,
    restoreRoute: { kind: 'tool', name: job.restoreTool, orProgram: job.mayLackRestoreTool ? ownCommand() : undefined },
    agent: listener?.agent,
    sourceWasCut: job.wasCut,
    ceiling,
  };
}
