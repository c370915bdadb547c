import type { Readable, Writable } from 'node:stream';
import { messageOf } from '../base/errors.ts';
import { replyTo } from './messages.ts';
import type { Call, ClientStep, ServerStep, Session } from './session.ts';
import type { Thread } from './thread.ts';

const NEWLINE = 0x0a;

/** One end of the connection: what it says, and where it listens. */
export interface Peer {
  readonly from: Readable;
  readonly to: Writable;
}

export interface Shortener {
  readonly session: Session;
  readonly thread: Pick<Thread, 'run'>;
}

/** Copies lines both ways as bytes, except those for which the session has another step. */
export class Relay {
  readonly #client: Peer;
  readonly #server: Peer;
  readonly #shortener: Shortener | undefined;
  readonly #warn: (message: string) => void;
  readonly #running = new Set<Promise<void>>();
  #hasServerExited = false;

  constructor(client: Peer, server: Peer, shortener: Shortener | undefined, warn: (message: string) => void) {
    this.#client = client;
    this.#server = server;
    this.#shortener = shortener;
    this.#warn = warn;
  }

  /** Resolves when the server's output has ended, and all of it has been handed to the client's stream. */
  async run(): Promise<void> {
    const [client, server] = [this.#client, this.#server];
    // Either side may go at any time, and whoever started us sees to that.
    for (const stream of [client.from, client.to, server.from, server.to]) stream.on('error', () => {});
    this.#eachLine(client.from, server.to, (line) => this.#fromClient(line)).then((rest) => server.to.end(rest));
    const rest = await this.#eachLine(server.from, client.to, (line) => this.#fromServer(line));
    while (this.#running.size > 0) await Promise.all(this.#running);
    // An unfinished line goes last, or it would be joined to the next.
    await new Promise((resolve) => client.to.write(rest, resolve));
  }

  /** Reads what the server left in its pipe at once, however slow the client is. */
  drain(): void {
    this.#hasServerExited = true;
    this.#server.from.resume();
  }

  /** Hands over each line with its newline, no faster than `sink` takes them. Resolves to what follows the last. */
  #eachLine(source: Readable, sink: Writable, onLine: (line: Buffer) => void): Promise<Buffer> {
    const parts: Buffer[] = [];
    source.on('data', (chunk: Buffer) => {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        onLine(Buffer.concat([...parts.splice(0), chunk.subarray(start, end + 1)]));
        start = end + 1;
      }
      if (start < chunk.length) parts.push(chunk.subarray(start));
      if (sink.writableNeedDrain && !this.#hasServerExited) source.pause();
    });
    for (const event of ['drain', 'error']) sink.on(event, () => source.resume());
    return new Promise((resolve) => {
      for (const event of ['end', 'close']) source.once(event, () => resolve(Buffer.concat(parts.splice(0))));
    });
  }

  #fromClient(bytes: Buffer): void {
    const judged = this.#judge(bytes, (session, line) => session.fromClient(line));
    if (judged?.step.kind === 'restore') this.#track(this.#restore(judged.line, judged.step, judged.shortener));
    else this.#server.to.write(bytes);
  }

  #fromServer(bytes: Buffer): void {
    const judged = this.#judge(bytes, (session, line) => session.fromServer(line));
    if (judged?.step.kind === 'shorten') this.#track(this.#shorten(bytes, judged.line, judged.step, judged.shortener));
    else this.#client.to.write(judged?.step.kind === 'replace' ? `${judged.step.line}\n` : bytes);
    if (judged?.step.kind === 'count')
      this.#track(this.#countWhole(judged.line, judged.step.call, judged.shortener.thread));
  }

  /** Nothing if the line cannot be judged, as when it is too long for a string. */
  #judge<Step>(bytes: Buffer, stepOf: (session: Session, line: string) => Step) {
    const shortener = this.#shortener;
    if (!shortener) return undefined;
    try {
      const line = bytes.toString();
      return { line, step: stepOf(shortener.session, line), shortener };
    } catch (error) {
      this.#warn(`a message passes unread: ${messageOf(error)}`);
      return undefined;
    }
  }

  async #restore(line: string, { args, tool }: ClientStep & { kind: 'restore' }, { thread }: Shortener): Promise<void> {
    const page = await thread.run('restore', args, tool).catch((error) => {
      this.#warn(`cannot restore: ${messageOf(error)}`);
      return { text: 'internal error', isError: true };
    });
    this.#client.to.write(`${replyTo(line, page)}\n`);
  }

  async #shorten(
    original: Buffer,
    line: string,
    { id, call }: ServerStep & { kind: 'shorten' },
    { session, thread }: Shortener,
  ): Promise<void> {
    const short = await thread.run('shorten', line, call).catch((error) => {
      this.#warn(`a result passes whole: ${messageOf(error)}`);
      return undefined;
    });
    const isAwaited = session.finish(id);
    const failure = await new Promise((resolve) =>
      this.#client.to.write(short ? `${short.line}\n` : original, resolve),
    );
    if (!isAwaited || failure) return;
    await (short?.saving ? thread.run('record', short.saving) : this.#countWhole(line, call, thread));
  }

  /** The result has gone through, so a count that fails is not worth a warning. */
  #countWhole(line: string, call: Call, thread: Shortener['thread']): Promise<void> {
    return thread.run('recordWhole', line, call).catch(() => {});
  }

  #track(work: Promise<void>): void {
    const tracked = work.catch((error) => this.#warn(messageOf(error))).finally(() => this.#running.delete(tracked));
    this.#running.add(tracked);
  }
}
