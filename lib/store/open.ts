import { CompressorError } from '../base/errors.ts';
import type { Folders } from '../config/folders.ts';
import { settle } from '../options/option.ts';
import { type StoreSettings, storeOptions } from '../options/store.ts';
import type { FullStore } from './contract.ts';
import { bestEffort, unavailable } from './errors.ts';
import { isRedisUrl } from './redis/url.ts';

export interface StoreChoice {
  readonly settings: StoreSettings & { readonly store: string | undefined };
  readonly folders: Folders;
  readonly key: string | undefined;
}

/**
 * The store that the settings name, or none when it is off. Opening touches nothing: a store that cannot work fails
 * when it is used. Only a setting that names no store is an error here. `isServer` says that this process stays up to
 * answer restores. Otherwise the memory store refuses writes, as its refs would never work.
 */
export async function openStore(
  { settings, folders, key }: StoreChoice,
  { isServer = false } = {},
): Promise<FullStore | undefined> {
  const { store: where = 'disk' } = settings;
  const limits = settle(storeOptions, settings);
  if (where === 'off') return undefined;
  if (where === 'disk') return onDemand(async () => (await import('./disk/index.ts')).openDisk(folders, key, limits));
  if (where === 'memory') {
    const store = (await import('./memory.ts')).openMemory(limits);
    return isServer
      ? store
      : { ...store, begin: () => Promise.reject(unavailable('the memory store ends with this command')) };
  }
  if (isRedisUrl(where))
    return onDemand(async () => (await import('#redis-store')).openRedis(where, key, limits, Date.now, folders.data));
  // The value is not shown, as it may be a mistyped URL with a password in it.
  const message = 'TRC_STORE (or "store" in config.json) must be disk, memory, off, or a redis:// or rediss:// URL';
  throw new CompressorError('BAD_OPTION', message, { option: 'store' });
}

/** Opens the store for `work`, and closes it afterwards. */
export async function withStore<Value>(
  choice: StoreChoice,
  work: (store: FullStore | undefined) => Promise<Value>,
): Promise<Value> {
  const store = await openStore(choice);
  return work(store).finally(() => store?.close());
}

/** Most results are small, and should not pay for loading a store and Node's cryptography. */
function onDemand(load: () => Promise<FullStore>): FullStore {
  let loading: Promise<FullStore> | undefined;
  const loaded = (): Promise<FullStore> => {
    loading ??= load();
    return loading;
  };
  return {
    begin: async () => (await loaded()).begin(),
    read: async (ref) => (await loaded()).read(ref),
    noteSent: async (...args) => (await loaded()).noteSent(...args),
    forgetSession: async (session) => (await loaded()).forgetSession(session),
    record: (usage) => bestEffort(async () => (await loaded()).record(usage)),
    recordWhole: (result) => bestEffort(async () => (await loaded()).recordWhole(result)),
    stats: async () => (await loaded()).stats(),
    reset: async () => (await loaded()).reset(),
    close: () => bestEffort(async () => (await loading)?.close()),
    runs: {
      earlier: async (listener) => (await loaded()).runs.earlier(listener),
      note: async (listener, run) => (await loaded()).runs.note(listener, run),
    },
    list: async (limit) => (await loaded()).list(limit),
    check: async () => (await loaded()).check(),
  };
}
