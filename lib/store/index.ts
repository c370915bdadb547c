import { resolve } from 'node:path';
import { badOption } from '../base/errors.ts';
import { loadConfiguration } from '../config/settings.ts';
import { checkOptions, settle, text } from '../options/option.ts';
import { storeOptions } from '../options/store.ts';
import type { Store, StoreLimitOptions } from './contract.ts';
import { openDisk } from './disk/index.ts';
import { parseKey } from './encryption.ts';
import { openRedis } from './redis/index.ts';
import { isRedisUrl } from './redis/url.ts';

export type { Store, StoreLimitOptions, StoreStats } from './contract.ts';

export interface DiskStoreOptions extends StoreLimitOptions {
  /** A folder for the entries and the key file, like `TRC_HOME`. */
  readonly home?: string | undefined;
  /** 64 hex digits. By default `TRC_KEY`, or else the key file, which is made on first use. */
  readonly key?: string | undefined;
}

export interface RedisStoreOptions extends StoreLimitOptions {
  /** `redis://` or `rediss://`, with the user, password and database that the server needs. */
  readonly url: string;
  /** 64 hex digits, the same on every machine. By default `TRC_KEY`. */
  readonly key?: string | undefined;
}

/** Encrypted files. Without `home` it is the command line's own store, under the limits that the user set for it. */
export function diskStore(options: DiskStoreOptions = {}): Store {
  const table = { ...storeOptions, home: text('FOLDER', ''), key: text('HEX', '') };
  const { home, key = process.env.TRC_KEY || undefined, ...limits } = checkOptions(table, options);
  if (key !== undefined) checkKey(key);
  if (home === '') throw badOption('home must name a folder', 'home');
  if (home) return openDisk({ config: resolve(home), data: resolve(home) }, key, settle(storeOptions, limits));
  const { folders, settings } = loadConfiguration(limits);
  return openDisk(folders, key, settings);
}

/** Encrypted values in Redis or Valkey. It connects on first use, and an idle connection lets the process exit. */
export function redisStore(options: RedisStoreOptions): Store {
  // A URL in place of the options would be quoted, password and all, by the usual message.
  if (typeof options !== 'object') throw badOption('options must be an object with a url');
  const table = { ...storeOptions, url: text('URL', ''), key: text('HEX', '') };
  const { url = '', key = process.env.TRC_KEY, ...limits } = checkOptions(table, options);
  if (!isRedisUrl(url)) throw badOption('url must be a redis:// or rediss:// URL', 'url');
  checkKey(key ?? '');
  return openRedis(url, key, settle(storeOptions, limits));
}

function checkKey(key: string): void {
  if (!parseKey(key)) throw badOption('key or TRC_KEY must be 64 hex digits', 'key');
}
