import type { Clock } from '../base/clock.ts';
import type { StoreSettings } from '../options/store.ts';
import { redisBackend } from './backends/redis/index.ts';
import { DEADLINE_MS, within } from './backends/redis/link.ts';
import type { Store } from './contract.ts';
import { encryptedCodec } from './encrypted-codec.ts';
import { ifPossible } from './failures.ts';
import { statedKey } from './key.ts';
import { createStore } from './store.ts';

/** A result goes without the reuse check, and does not wait for its statistics, after this long. */
const REUSE_MS = 400;
const RECORD_MS = 200;

/** There is no key file here: a key that each machine made for itself would open nothing of the others'. */
export function openRedis(url: string, key: string | undefined, limits: StoreSettings, clock: Clock = Date.now): Store {
  return punctual(createStore(redisBackend(url, limits), encryptedCodec(statedKey(key)), limits, clock));
}

/** Keeping a result takes several requests, so a slow server could meet each one's deadline and still hold it up. */
function punctual(store: Store): Store {
  return {
    ...store,
    async begin() {
      const writer = await store.begin();
      return { ...writer, commit: () => within(DEADLINE_MS, writer.commit()) };
    },
    noteSent: (listener, ref) => within(REUSE_MS, store.noteSent(listener, ref)),
    record: (usage) =>
      usage.kind === 'restored' ? store.record(usage) : ifPossible(() => within(RECORD_MS, store.record(usage))),
  };
}
