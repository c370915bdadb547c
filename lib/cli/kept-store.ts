import type { Configuration } from '../config/settings.ts';
import type { Store } from '../store/contract.ts';
import { openStore } from '../store/open.ts';

/** Works on what earlier runs kept. Turning the store off stops new writes, and leaves the disk's to see and to reset. */
export async function withKeptStore<Value>(
  configuration: Configuration,
  work: (store: Store) => Promise<Value>,
): Promise<Value> {
  const { folders, key, settings } = configuration;
  const store = (await openStore(configuration)) ?? (await import('../store/disk.ts')).openDisk(folders, key, settings);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
