import { unavailable } from '../errors.ts';

/** `redis://` or `rediss://`, a host, and at most a database number for a path. */
export function isRedisUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, pathname } = new URL(text);
  return /^rediss?:$/.test(protocol) && hostname !== '' && /^(?:\/\d*)?$/.test(pathname);
}

/** The same URL with its database in the path, where the client looks for it, even if it was given as `?db=2`. */
export function withDatabaseInPath(text: string): URL {
  const url = new URL(text);
  const named = [url.pathname.slice(1), ...url.searchParams.getAll('db')].filter((number) => number !== '');
  if (!named.every((number) => /^\d+$/.test(number)) || new Set(named.map(Number)).size > 1) {
    throw unavailable('the Redis URL must name one database, by its number');
  }
  url.pathname = named[0] ?? '';
  return url;
}
