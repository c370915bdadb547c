import { checkOptions, settle } from '../options/read.ts';
import { storeOptions } from '../options/store.ts';
import { memoryBackend } from './backends/memory.ts';
import type { Store, StoreLimitOptions } from './contract.ts';
import { plainCodec } from './plain-codec.ts';
import { createStore } from './store.ts';

/** A store that lasts as long as the process. It writes nothing and needs nothing of Node. */
export function memoryStore(options: StoreLimitOptions = {}): Store {
  const limits = settle(storeOptions, checkOptions(storeOptions, options));
  return createStore(memoryBackend(limits), plainCodec, limits, Date.now);
}
