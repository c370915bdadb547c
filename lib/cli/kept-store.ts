import type { Configuration } from '../config/settings.ts';
import type { Store } from '../store/contract.ts';
import { openStore } from '../store/open.ts';

/** Works on what earlier runs kept. `off` and `memory` stop new writes, and leave the disk's to see and to reset. */
export async function withKeptStore<Value>(
  configuration: Configuration,
  work: (store: Store) => Promise<Value>,
): Promise<Value> {
  const { folders, key, settings } = configuration;
  const named = settings.store === 'memory' ? undefined : await openStore(configuration);
  const store = named ?? (await import('../store/disk/index.ts')).openDisk(folders, key, settings);
  return work(store).finally(() => store.close());
}
