import type { Clock } from '../base/clock.ts';
import type { StoreSettings } from '../options/store.ts';
import type { Backend } from './backend.ts';
import type { Codec } from './codec.ts';
import type { Store, StoreStats, Usage } from './contract.ts';
import { ifPossible, inOwnWords } from './failures.ts';
import { Notes } from './notes.ts';
import { beginWriting, idOf, readOriginal, type StoreParts } from './originals.ts';
import { summariseUsage } from './stats.ts';
import { countsOf, dayOf, NO_TOOL, recordedName } from './usage.ts';

/** Small enough to go unnoticed, and large enough to survive as a file's time. */
const TICK_MS = 0.005;

/** Joins a back end and a codec under the rules that every store shares. The clock counts from 1970. */
export function createStore(backend: Backend, codec: Codec, limits: StoreSettings, wallClock: Clock): Store {
  const clock = withoutTies(wallClock);
  const notes = new Notes(backend, codec, clock);
  const parts = { backend, codec, notes, limits, clock };
  return {
    begin: () => inOwnWords(() => beginWriting(parts)),
    read: (ref) => inOwnWords(() => readOriginal(ref, parts)),
    noteSent: (listener, ref) => inOwnWords(() => notes.noteSent(listener, ref)),
    forgetSession: (session) => inOwnWords(() => notes.forgetSession(session)),
    record: (usage) => ifPossible(() => record(usage, parts)),
    stats: () => inOwnWords(() => stats(parts)),
    reset: () => inOwnWords(() => backend.clear()),
    close: async () => backend.close(),
  };
}

/** Uses within one millisecond must still have an order. */
function withoutTies(clock: Clock): Clock {
  let last = Number.NaN;
  let ties = 0;
  return () => {
    const now = clock();
    ties = now === last ? ties + 1 : 0;
    last = now;
    return now + ties * TICK_MS;
  };
}

async function record(usage: Usage, { backend, codec, notes, clock }: StoreParts): Promise<void> {
  const now = clock();
  const count = (label: string) => backend.addUsage({ day: dayOf(now), label, counts: countsOf(usage) }, now);
  if (usage.kind === 'restored') return count((await notes.maker(idOf(usage.ref))) ?? NO_TOOL);
  const label = usage.tool ? codec.label(recordedName(usage.tool)) : NO_TOOL;
  await Promise.all([count(label), usage.ref && notes.setMaker(idOf(usage.ref), label)]);
}

async function stats({ backend, codec, limits, clock }: StoreParts): Promise<StoreStats> {
  const now = clock();
  return {
    schemaVersion: '1',
    ...summariseUsage(await backend.usage(now), codec.readLabel, now),
    held: await backend.holdings(now),
    limits: { maxEntries: limits.storeMaxEntries, maxBytes: limits.storeMaxBytes, ttlHours: limits.storeTtlHours },
  };
}
