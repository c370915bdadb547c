import { memoryStore } from '../../lib/store/memory.ts';

/** A memory store that counts its writes, and neither reads nor writes while `isBroken` is set. */
export function watchedStore(limits = {}) {
  const inner = memoryStore(limits);
  const fail = () => Promise.reject(new Error('the disk is gone'));
  const store = {
    ...inner,
    writes: 0,
    isBroken: false,
    begin() {
      store.writes += 1;
      return store.isBroken ? fail() : inner.begin();
    },
    read: (ref) => (store.isBroken ? fail() : inner.read(ref)),
  };
  return store;
}

export const brokenStore = () => Object.assign(watchedStore(), { isBroken: true });
