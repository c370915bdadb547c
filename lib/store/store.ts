import type { Clock } from '../base/clock.ts';
import { digitsOf } from '../base/ref.ts';
import type { StoreSettings } from '../options/store.ts';
import type { Backend, Codec, Decoded, StoredEntry } from './backend.ts';
import type { EntryWriter, FullStore, HeldOriginal, Original, StoreStats, Usage, WholeResult } from './contract.ts';
import { bestEffort, damaged, evicted, expired, newerFormat, unavailable, unknownRef, wrapErrors } from './errors.ts';
import { isNewerFormat } from './format.ts';
import { checkEntrySize, hasExpired, lifetimeOf } from './limits.ts';
import { notesIn } from './notes.ts';
import { countsOf, dayOf, NO_TOOL, recordedName, summariseUsage, wholeRow } from './usage.ts';

/** Far below a millisecond, and still large enough to show in a file's modification time. */
const TICK_MS = 0.005;
/** How many entries a listing opens at once. */
const LIST_BATCH = 64;

interface StoreParts {
  readonly backend: Backend;
  readonly codec: Codec;
  readonly notes: ReturnType<typeof notesIn>;
  readonly limits: StoreSettings;
  readonly clock: Clock;
}

/** Joins a back end and a codec under the rules that every store shares. The clock counts from 1970. */
export function createStore(backend: Backend, codec: Codec, limits: StoreSettings, wallClock: Clock): FullStore {
  const clock = strictlyIncreasing(wallClock);
  const notes = notesIn(backend, codec, clock);
  const parts = { backend, codec, notes, limits, clock };
  return {
    begin: () => wrapErrors(() => beginWriting(parts)),
    read: (ref) => wrapErrors(() => readOriginal(ref, parts)),
    noteSent: (listener, ref, secretsHash) => wrapErrors(() => notes.noteSent(listener, ref, secretsHash)),
    forgetSession: (session) => wrapErrors(() => notes.forgetSession(session)),
    record: (usage) => bestEffort(() => record(usage, parts)),
    recordWhole: (result) => bestEffort(() => recordWhole(result, parts)),
    stats: () => wrapErrors(() => stats(parts)),
    reset: () => wrapErrors(() => backend.clear()),
    close: async () => backend.close(),
    runs: {
      earlier: (listener) => wrapErrors(() => notes.earlierRuns(listener)),
      note: (listener, run) => wrapErrors(() => notes.noteRun(listener, run)),
    },
    list: (limit = Number.POSITIVE_INFINITY) => wrapErrors(() => list(limit, parts)),
    check: () => wrapErrors(() => check(parts)),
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

/** An entry's id: the 16 digits that both forms of its ref begin with. */
function idOf(ref: string): string {
  return digitsOf(ref).slice(0, 16);
}

async function beginWriting(parts: StoreParts): Promise<EntryWriter> {
  const { backend, codec, notes, limits, clock } = parts;
  const encoder = codec.encoder();
  const pending = await backend.create();
  let size = 0;
  let ended: { readonly error: unknown } | undefined;

  const end = async (error: unknown): Promise<void> => {
    if (ended) return;
    ended = { error };
    await bestEffort(pending.discard);
  };

  /** After one failure every step fails, so an entry with a hole in it is never committed. */
  const step = <Value>(work: () => Promise<Value>): Promise<Value> =>
    wrapErrors(async () => {
      if (ended) throw ended.error;
      try {
        return await work();
      } catch (error) {
        await end(error);
        throw error;
      }
    });

  await step(async () => pending.append(new Uint8Array(codec.headerBytes)));
  return {
    write: (bytes) =>
      step(async () => {
        size += bytes.length;
        checkEntrySize(size, limits);
        for (const piece of encoder.push(bytes)) await pending.append(piece);
      }),
    commit: () =>
      step(async () => {
        const { ref, header, last } = encoder.end(lifetimeOf(limits));
        const id = idOf(ref);
        await pending.append(last);
        await checkReplaceable(ref, parts);
        await pending.publish({ id, header, size, now: clock() });
        ended = { error: unavailable('the entry was already committed') };
        await bestEffort(() => notes.setStored(id, lifetimeOf(limits)));
        return ref;
      }),
    abort: () => end(unavailable('the entry was aborted')),
  };
}

/** An existing entry is always overwritten, which repairs a damaged one without reading all of it. */
async function checkReplaceable(ref: string, { backend, codec }: StoreParts): Promise<void> {
  const present = await backend.open(idOf(ref), codec.headerBytes);
  if (!present) return;
  present.close();
  if (isNewerFormat(present.start)) throw newerFormat();
  const presentRef = await bestEffort(() => codec.decode(present).ref);
  const isCollision = presentRef !== undefined && presentRef !== ref && idOf(presentRef) === idOf(ref);
  if (isCollision) throw unavailable('another original has the same short ref');
}

async function readOriginal(ref: string, parts: StoreParts): Promise<Original> {
  const entry = await parts.backend.open(idOf(ref), parts.codec.startBytes);
  if (!entry) throw await explainMiss(ref, parts);
  try {
    return await authenticate(ref, entry, parts);
  } catch (error) {
    entry.close();
    throw error;
  }
}

async function authenticate(ref: string, entry: StoredEntry, { codec, limits, clock }: StoreParts): Promise<Original> {
  const decoded = codec.decode(entry);
  if (idOf(decoded.ref) !== idOf(ref)) throw damaged();
  if (!digitsOf(decoded.ref).startsWith(digitsOf(ref))) throw unknownRef();
  if (isTooOld(entry, decoded, limits, clock())) throw expired();
  // Renewed first, so that it is not evicted while a long check runs. A read-only store still restores.
  await bestEffort(() => entry.renew(clock(), decoded.lifetimeMs));
  await decoded.verify();
  return { ref: decoded.ref, size: decoded.size, chunks: decoded.chunks, close: async () => entry.close() };
}

function isTooOld({ usedAt }: StoredEntry, { lifetimeMs }: Decoded, limits: StoreSettings, now: number): boolean {
  return hasExpired(usedAt, Math.min(lifetimeMs, lifetimeOf(limits)), now);
}

async function explainMiss(ref: string, { notes, limits, clock }: StoreParts): Promise<Error> {
  const stored = await notes.stored(idOf(ref));
  if (!stored) return unknownRef();
  return hasExpired(stored.at, Math.min(stored.lifetimeMs, lifetimeOf(limits)), clock()) ? expired() : evicted();
}

async function list(limit: number, parts: StoreParts): Promise<HeldOriginal[]> {
  const { backend, codec, notes } = parts;
  const ids = await backend.ids(limit);
  const labels = await notes.tools(ids);
  const names = new Map([...new Set(labels)].map((label) => [label, label ? codec.readLabel(label) : undefined]));
  const held: HeldOriginal[] = [];
  for (let first = 0; first < ids.length; first += LIST_BATCH) {
    const batch = ids.slice(first, first + LIST_BATCH);
    const found = await Promise.all(batch.map((id, at) => describe(id, names.get(labels[first + at]), parts)));
    held.push(...found.filter((original) => original !== undefined));
  }
  return held;
}

/** Reads only the header. An entry that has gone, has expired or does not open gives nothing. */
async function describe(id: string, tool: string | undefined, parts: StoreParts): Promise<HeldOriginal | undefined> {
  const { backend, codec, limits, clock } = parts;
  const entry = await backend.open(id, codec.headerBytes);
  entry?.close();
  const decoded = entry && (await bestEffort(() => codec.decode(entry)));
  if (!decoded || idOf(decoded.ref) !== id || isTooOld(entry, decoded, limits, clock())) return undefined;
  return { ref: decoded.ref, tool, size: decoded.size, ageMs: Math.max(0, Math.round(clock() - entry.usedAt)) };
}

async function check(parts: StoreParts): Promise<void> {
  await (await beginWriting(parts)).abort();
  await parts.backend.check?.();
}

const labelOf = (tool: string | undefined, codec: Codec): string => (tool ? codec.label(recordedName(tool)) : NO_TOOL);

async function record(usage: Usage, { backend, codec, notes, clock }: StoreParts): Promise<void> {
  const now = clock();
  const count = (label: string) => backend.addUsage('usage', { day: dayOf(now), label, counts: countsOf(usage) }, now);
  if (usage.kind === 'restored') return count((await notes.tool(idOf(usage.ref))) ?? NO_TOOL);
  const label = labelOf(usage.tool, codec);
  await Promise.all([count(label), usage.ref && notes.setTool(idOf(usage.ref), label)]);
}

async function recordWhole({ tool, chars }: WholeResult, { backend, codec, clock }: StoreParts): Promise<void> {
  const now = clock();
  await backend.addUsage('whole', wholeRow(labelOf(tool, codec), chars, now), now);
}

async function stats({ backend, codec, limits, clock }: StoreParts): Promise<StoreStats> {
  const now = clock();
  const [usage, whole] = await Promise.all([backend.usage('usage', now), backend.usage('whole', now)]);
  return {
    schemaVersion: '1',
    ...summariseUsage({ usage, whole }, codec.readLabel, now),
    held: await backend.totals(now),
    limits: { maxEntries: limits.storeMaxEntries, maxBytes: limits.storeMaxBytes, ttlHours: limits.storeTtlHours },
  };
}
