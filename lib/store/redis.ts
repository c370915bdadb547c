import type { Clock } from '../base/clock.ts';
import type { StoreSettings } from '../options/store.ts';
import { redisBackend } from './backends/redis/index.ts';
import type { Store } from './contract.ts';
import { encryptedCodec } from './encrypted-codec.ts';
import { statedKey } from './key.ts';
import { createStore } from './store.ts';

/** There is no key file here: a key that each machine made for itself would open nothing of the others'. */
export function openRedis(url: string, key: string | undefined, limits: StoreSettings, clock: Clock = Date.now): Store {
  return createStore(redisBackend(url, limits), encryptedCodec(statedKey(key)), limits, clock);
}
