import type { StoreSettings } from '../options/store.ts';
import type { Totals } from './contract.ts';
import { unavailable } from './errors.ts';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export const lifetimeOf = (limits: StoreSettings): number => Math.ceil(limits.storeTtlHours * HOUR_MS);

export const hasExpired = (usedAt: number, lifetimeMs: number, now: number): boolean => now - usedAt > lifetimeMs;

export function checkEntrySize(size: number, limits: StoreSettings): void {
  if (size > limits.storeMaxEntryBytes) throw unavailable('over --store-max-entry-bytes');
  if (size > limits.storeMaxBytes) throw unavailable('over --store-max-bytes');
}

/** A back end's entries in the order of their last use. */
export interface LruIndex {
  readonly totals: Totals;
  /** The least recently used entry, other than `exceptId` and those already skipped. */
  oldest(exceptId: string): { readonly id: string; readonly usedAt: number } | undefined;
  /** Removes the entry that `oldest` gave, or skips it if it may not be removed. */
  evict(id: string): void;
}

/** Evicts what has expired, then the least recently used until the limits hold. The new entry always stays. */
export function makeRoom(order: LruIndex, newId: string, limits: StoreSettings, now: number): void {
  for (let oldest = order.oldest(newId); oldest; oldest = order.oldest(newId)) {
    const { entries, bytes } = order.totals;
    const isOver = entries > limits.storeMaxEntries || bytes > limits.storeMaxBytes;
    if (!isOver && !hasExpired(oldest.usedAt, lifetimeOf(limits), now)) return;
    order.evict(oldest.id);
  }
}

export function totalsOf(entries: readonly { readonly size: number }[]): Totals {
  return { entries: entries.length, bytes: entries.reduce((bytes, { size }) => bytes + size, 0) };
}

/** The entries that are still within the age limit. */
export function unexpired<Entry extends { readonly usedAt: number }>(
  entries: readonly Entry[],
  limits: StoreSettings,
  now: number,
): Entry[] {
  return entries.filter(({ usedAt }) => !hasExpired(usedAt, lifetimeOf(limits), now));
}
