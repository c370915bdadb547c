import { type CompressorError, isCompressorError, messageOf, systemCodeOf } from '../../../base/errors.ts';
import { unavailable } from '../../failures.ts';
import type { Connection } from './client.ts';

/** For connecting, signing in and the answer together. */
export const DEADLINE_MS = 900;
/** After a missed deadline calls fail at once for this long, so one result waits for a hung server only once. */
const REST_MS = 3000;

export type Argument = string | number | Buffer;

interface Session {
  readonly connection: Connection;
  readonly ready: Promise<unknown>;
}

/** A connection that is made on first use and again after a failure, and whose every call ends in time. */
export class Link {
  readonly #url: string;
  #client: Promise<typeof import('./client.ts')> | undefined;
  #session: Session | undefined;
  #restUntil = 0;

  constructor(url: string) {
    this.#url = url;
  }

  /** Loading the client is our own time, which no deadline should count. */
  load(): Promise<typeof import('./client.ts')> {
    this.#client ??= import('./client.ts');
    return this.#client;
  }

  async call<Reply>(...command: Argument[]): Promise<Reply> {
    const { createConnection } = await this.load();
    if (performance.now() < this.#restUntil) throw tooSlow();
    try {
      if (!this.#session?.connection.isOpen()) {
        const connection = createConnection(this.#url);
        this.#session = { connection, ready: connection.connect() };
      }
      const { connection, ready } = this.#session;
      const words = command.map((word) => (typeof word === 'number' ? String(word) : word));
      return (await within(
        DEADLINE_MS,
        ready.then(() => connection.send(words)),
      )) as Reply;
    } catch (error) {
      if (isCompressorError(error)) {
        this.#restUntil = performance.now() + REST_MS;
        this.close();
      }
      throw performance.now() < this.#restUntil ? tooSlow() : explain(error);
    }
  }

  close(): void {
    this.#session?.connection.destroy();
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

/** The client's own messages may hold the address, so only a code is passed on. */
function explain(error: unknown): CompressorError {
  const code = systemCodeOf(error);
  if (code && /CERT|TLS|SSL|SIGNATURE/.test(code)) return unavailable(`TLS to Redis failed (${code})`);
  if (code) return unavailable(`Redis is unreachable (${code})`);
  const refusal = /\b(?:WRONGPASS|NOAUTH|NOPERM|OOM|READONLY|LOADING|MISCONF|BUSY|MOVED|WRONGTYPE|ERR)\b/;
  const [word] = refusal.exec(messageOf(error)) ?? [];
  if (word === 'WRONGPASS' || word === 'NOAUTH') return unavailable('Redis refused the password');
  if (word === 'OOM') return unavailable('Redis is out of memory');
  return unavailable(word ? `Redis refused the request (${word})` : 'the connection to Redis failed');
}
