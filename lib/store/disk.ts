import { join } from 'node:path';
import type { Clock } from '../base/clock.ts';
import type { StoreSettings } from '../options/store.ts';
import { diskBackend } from './backends/disk/index.ts';
import type { Store } from './contract.ts';
import { encryptedCodec } from './encrypted-codec.ts';
import { keyFile, statedKey } from './key.ts';
import { createStore } from './store.ts';

export interface StoreFolders {
  /** Holds the key file. */
  readonly config: string;
  /** Holds the folder `store`. */
  readonly data: string;
}

export function openDisk(
  folders: StoreFolders,
  key: string | undefined,
  limits: StoreSettings,
  clock: Clock = Date.now,
): Store {
  const codec = encryptedCodec(key === undefined ? keyFile(folders.config) : statedKey(key));
  return createStore(diskBackend(join(folders.data, 'store'), limits), codec, limits, clock);
}
