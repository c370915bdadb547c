import { type CompressorError, isCompressorError, messageOf, systemCodeOf } from '../../base/errors.ts';
import { unavailable } from '../errors.ts';
import type { Client } from './client.ts';
import { withDatabaseInPath } from './url.ts';

/** For connecting, signing in and the answer together. */
export const DEADLINE_MS = 900;
/** After a missed deadline calls fail at once for this long, so one result waits for a hung server only once. */
const BACK_OFF_MS = 3000;

type Argument = string | number | Buffer;

/** A connection that is made on first use and again after a failure, with a deadline on every call. */
export class Connection {
  readonly #url: string;
  #module: Promise<typeof import('#redis-client')> | undefined;
  #session: { readonly client: Client; readonly ready: Promise<unknown> } | undefined;
  #backOffUntil = 0;

  constructor(url: string) {
    this.#url = url;
  }

  /** Called before a deadline starts, so that loading the client does not count as the server's time. */
  load(): Promise<typeof import('#redis-client')> {
    this.#module ??= import('#redis-client');
    return this.#module;
  }

  async call<Reply>(...command: Argument[]): Promise<Reply> {
    const { newClient } = await this.load();
    if (performance.now() < this.#backOffUntil) throw tooSlow();
    const url = withDatabaseInPath(this.#url);
    try {
      if (!this.#session?.client.isOpen()) {
        const client = newClient(url);
        this.#session = { client, ready: client.connect() };
      }
      const { client, ready } = this.#session;
      const words = command.map((word) => (typeof word === 'number' ? String(word) : word));
      const reply = ready.then(() => client.send(words));
      return (await within(DEADLINE_MS, reply)) as Reply;
    } catch (error) {
      if (isCompressorError(error)) {
        this.#backOffUntil = performance.now() + BACK_OFF_MS;
        this.close();
      }
      throw performance.now() < this.#backOffUntil ? tooSlow() : explain(error);
    }
  }

  run<Reply = void>(script: string, keys: readonly string[], ...args: Argument[]): Promise<Reply> {
    return this.call('EVAL', script, keys.length, ...keys, ...args);
  }

  close(): void {
    this.#session?.client.destroy();
    this.#session = undefined;
  }
}

const tooSlow = (): CompressorError => unavailable('Redis did not answer in time');

/** Stops waiting for `work`, which itself goes on. */
export function within<Value>(ms: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    // If this process was the slow one the answer is already waiting, and is read before an immediate runs.
    const timer = setTimeout(() => setImmediate(reject, tooSlow()), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** What the server's or the client's message means. The first that matches is used. */
const REFUSALS = [
  [/^(?:WRONGPASS|NOAUTH)\b|^ERR invalid password/, 'Redis refused the password'],
  [/^ERR .*(?:without any password|no password is set)/, 'the URL has a password, and Redis has none set'],
  [/^URI malformed/, 'a % in the password of the Redis URL must be written %25'],
  [/^(?:CROSSSLOT|MOVED|ASK|CLUSTERDOWN)\b|in cluster mode/, 'Redis is in cluster mode, which is not supported'],
  [/^ERR DB index/, 'Redis has no database of that number'],
  [/\bOOM\b/, 'Redis is out of memory'],
] as const;

/** The client's own messages may hold the address, so only a code is passed on. */
function explain(error: unknown): CompressorError {
  const code = systemCodeOf(error);
  if (code && /CERT|TLS|SSL|SIGNATURE/.test(code)) return unavailable(`TLS to Redis failed (${code})`);
  if (code) return unavailable(`Redis is unreachable (${code})`);
  const known = REFUSALS.find(([pattern]) => pattern.test(messageOf(error)));
  if (known) return unavailable(known[1]);
  const [word] = /\b(?:NOPERM|READONLY|LOADING|MISCONF|BUSY|WRONGTYPE|ERR)\b/.exec(messageOf(error)) ?? [];
  return unavailable(word ? `Redis refused the request (${word})` : 'the connection to Redis failed');
}
