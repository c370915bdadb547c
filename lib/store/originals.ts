import type { Clock } from '../base/clock.ts';
import { digitsOf } from '../base/ref.ts';
import type { StoreSettings } from '../options/store.ts';
import type { Backend, Codec, StoredEntry } from './backend.ts';
import type { EntryWriter, Original } from './contract.ts';
import {
  bestEffort,
  damaged,
  evicted,
  expired,
  newerFormat,
  unavailable,
  unknownRef,
  withStoreErrors,
} from './errors.ts';
import { isNewerFormat } from './format.ts';
import { checkEntrySize, hasExpired, lifetimeOf } from './limits.ts';
import type { Notes } from './notes.ts';

export interface StoreParts {
  readonly backend: Backend;
  readonly codec: Codec;
  readonly notes: Notes;
  readonly limits: StoreSettings;
  readonly clock: Clock;
}

/** An entry's id: the 16 digits that both forms of its ref begin with. */
export function idOf(ref: string): string {
  return digitsOf(ref).slice(0, 16);
}

export async function beginWriting(parts: StoreParts): Promise<EntryWriter> {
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
    withStoreErrors(async () => {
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

export async function readOriginal(ref: string, parts: StoreParts): Promise<Original> {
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
  if (hasExpired(entry.usedAt, Math.min(decoded.lifetimeMs, lifetimeOf(limits)), clock())) throw expired();
  // Renewed first, so that it is not evicted while a long check runs. A read-only store still restores.
  await bestEffort(() => entry.renew(clock(), decoded.lifetimeMs));
  await decoded.verify();
  return { ref: decoded.ref, size: decoded.size, chunks: decoded.chunks, close: async () => entry.close() };
}

async function explainMiss(ref: string, { notes, limits, clock }: StoreParts): Promise<Error> {
  const stored = await notes.stored(idOf(ref));
  if (!stored) return unknownRef();
  return hasExpired(stored.at, Math.min(stored.lifetimeMs, lifetimeOf(limits)), clock()) ? expired() : evicted();
}
