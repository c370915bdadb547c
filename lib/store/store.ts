import type { Clock } from '../base/clock.ts';
import type { StoreSettings } from '../options/store.ts';
import type { Backend, Codec } from './backend.ts';
import type { Store, StoreStats, Usage } from './contract.ts';
import { bestEffort, withStoreErrors } from './errors.ts';
import { Notes } from './notes.ts';
import { beginWriting, idOf, readOriginal, type StoreParts } from './originals.ts';
import { countsOf, dayOf, NO_TOOL, recordedName, summariseUsage } from './usage.ts';

/** Far below a millisecond, and still large enough to show in a file's modification time. */
const TICK_MS = 0.005;

/** Joins a back end and a codec under the rules that every store shares. The clock counts from 1970. */
export function createStore(backend: Backend, codec: Codec, limits: StoreSettings, wallClock: Clock): Store {
  const clock = strictlyIncreasing(wallClock);
  const notes = new Notes(backend, codec, clock);
  const parts = { backend, codec, notes, limits, clock };
  return {
    begin: () => withStoreErrors(() => beginWriting(parts)),
    read: (ref) => withStoreErrors(() => readOriginal(ref, parts)),
    noteSent: (listener, ref) => withStoreErrors(() => notes.noteSent(listener, ref)),
    forgetSession: (session) => withStoreErrors(() => notes.forgetSession(session)),
    record: (usage) => bestEffort(() => record(usage, parts)),
    stats: () => withStoreErrors(() => stats(parts)),
    reset: () => withStoreErrors(() => backend.clear()),
    close: async () => backend.close(),
  };
}

/** Uses within one millisecond must still have an order. */
function strictlyIncreasing(clock: Clock): Clock {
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
  if (usage.kind === 'restored') return count((await notes.tool(idOf(usage.ref))) ?? NO_TOOL);
  const label = usage.tool ? codec.label(recordedName(usage.tool)) : NO_TOOL;
  await Promise.all([count(label), usage.ref && notes.setTool(idOf(usage.ref), label)]);
}

async function stats({ backend, codec, limits, clock }: StoreParts): Promise<StoreStats> {
  const now = clock();
  return {
    schemaVersion: '1',
    ...summariseUsage(await backend.usage(now), codec.readLabel, now),
    held: await backend.totals(now),
    limits: { maxEntries: limits.storeMaxEntries, maxBytes: limits.storeMaxBytes, ttlHours: limits.storeTtlHours },
  };
}
