import type { ChildProcessByStdio } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import spawn from 'cross-spawn';
import { counted } from '../base/text.ts';
import { forwardSignals, statusOf, statusOfFailure } from '../exec/program.ts';
import { type Peer, Relay, type Shortener } from './relay.ts';

/** How long a process that the server left behind may hold its output open. */
const LINGER_MS = 800;
/** How long a server may go on once its input has ended and it owes no answer. */
const IDLE_MS = 5000;
/** The SDK's clients kill us two seconds after they ask us to stop, and the server must not outlive that. */
const KILL_MS = 1500;

/** Runs a server behind a relay, with our environment and stderr. Resolves to its status, as a shell would report it. */
export async function runServer(
  [file = '', ...args]: readonly string[],
  client: Peer,
  shortener: Shortener | undefined,
  warn: (message: string) => void,
): Promise<number> {
  // Node's own `spawn` does not find `npx.cmd` on Windows.
  const child = spawn(file, args, { stdio: ['pipe', 'pipe', 'inherit'] }) as ChildProcessByStdio<
    Writable,
    Readable,
    null
  >;
  const killSoon = (): unknown => setTimeout(() => child.kill('SIGKILL'), KILL_MS).unref();
  let hasExited = false;
  forwardSignals(() => (hasExited ? undefined : child), killSoon);

  let isClientGone = false;
  client.to.once('error', () => {
    isClientGone = true;
    client.from.destroy();
  });
  child.stdin.once('finish', () => {
    const stopIfIdle = (): void => {
      if (!isClientGone && shortener?.session.unanswered !== 0) return;
      child.kill();
      killSoon();
    };
    setInterval(stopIfIdle, IDLE_MS).unref();
  });

  const relay = new Relay(client, { from: child.stdout, to: child.stdin }, shortener, warn);
  const relayed = relay.run();
  const status = await statusOf(child).catch((error) => statusOfFailure(error, file, warn));
  hasExited = true;
  relay.drain();
  // Timers run before reads do, so the pipe gets one more turn of the event loop.
  setTimeout(() => setImmediate(() => child.stdout.destroy()), LINGER_MS).unref();
  await relayed;
  client.from.destroy();

  const unanswered = shortener?.session.unanswered ?? 0;
  if (unanswered > 0 && child.pid !== undefined) {
    warn(`the server ended with status ${status}, and left ${counted(unanswered, 'request')} unanswered`);
  }
  return status;
}
