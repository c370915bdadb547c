import type { FileHandle } from 'node:fs/promises';
import { CompressorError } from '../../base/errors.ts';
import type { Configuration } from '../../config/settings.ts';
import { type ByteSource, compressStream } from '../../operations/compress.ts';
import type { Outcome } from '../../operations/outcome.ts';
import type { CompressRequest } from '../../operations/request.ts';
import { compressOptions } from '../../options/compress.ts';
import { settle } from '../../options/read.ts';
import type { Usage } from '../../store/contract.ts';
import { openStore } from '../../store/open.ts';
import type { Ceiling, ToolResult } from '../common/contract.ts';

const CHUNK_BYTES = 1 << 18;

export interface Job extends Omit<ToolResult, 'text' | 'reply'> {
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
  deliver: (short: string, ref: string | null) => boolean,
): Promise<string> {
  // A store in memory would end with this process, and its refs with it.
  const store = configuration.settings.store === 'memory' ? undefined : await openStore(configuration);
  try {
    const usages: Usage[] = [];
    const withheld = store && { ...store, record: async (usage: Usage) => void usages.push(usage) };
    const outcome = await compressStream(bytesOf(job.source), requestOf(job, configuration), withheld);
    throwIfFaulty(outcome, configuration);
    const { output, ref, inputChars } = outcome;
    const fits = typeof output === 'string' && !(job.ceiling && job.ceiling.sizeOf(output) > job.ceiling.size);
    if (!fits || !deliver(output, ref)) return 'passed through: a result that is best left whole';
    if (!job.isCountedElsewhere) for (const usage of usages) await store?.record(usage);
    return `shortened ${inputChars} characters to ${output.length}`;
  } finally {
    await store?.close();
  }
}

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
    restoreRoute: { kind: 'tool', name: job.restoreTool },
    agent: listener?.agent,
    hostChars: job.hostChars,
    sourceWasCut: job.wasCut,
    refit: ceiling && ((write) => writeUnder(ceiling, write)),
  };
}

/** A host may count bytes, or the text with its escapes, so a text that is over its ceiling is written again, smaller. */
function writeUnder({ size, sizeOf }: Ceiling, write: (chars: number) => Outcome): Outcome {
  const overhead = sizeOf('');
  for (let chars = Math.max(1, size - overhead); ; ) {
    const outcome = write(chars);
    const { output } = outcome;
    if (typeof output !== 'string' || sizeOf(output) <= size || chars === 1) return outcome;
    chars = Math.max(1, Math.floor((0.98 * output.length * (size - overhead)) / (sizeOf(output) - overhead)));
  }
}

/** Inside a host, the original is better than a text that a fault of ours has damaged or cut off from its rest. */
function throwIfFaulty({ findings }: Outcome, { settings }: Configuration): void {
  const isRefused = settings.secrets === 'refuse' && findings.some(({ ruleId }) => ruleId === 'secrets-masked');
  for (const { ruleId, severity, message } of findings) {
    if (ruleId === 'internal-error') throw new Error(message);
    if (ruleId === 'time-budget-exceeded') throw new CompressorError('BAD_DOCUMENT', 'shortening took too long');
    if (ruleId === 'not-recoverable' && severity === 'error' && !isRefused) {
      throw new CompressorError('STORE_UNAVAILABLE', message);
    }
  }
}
