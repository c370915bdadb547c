import type { ChildProcess } from 'node:child_process';
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
// On Windows it finds `npm.cmd` for `npm`, and quotes for cmd.exe. Elsewhere it is Node's own `spawn`.
import spawn from 'cross-spawn';
import { messageOf, systemCodeOf } from '../base/errors.ts';
import { Capture, openPipe } from './capture.ts';

/** The statuses that a shell gives. */
const NOT_FOUND = 127;
const CANNOT_EXECUTE = 126;
const SIGNALLED = 128;

/** How long a process that the program left behind may hold the pipe. We then still end within a second. */
const LINGER_MS = 800;
/** How long a program that was told to stop may take before its output so far is shown. */
const STOP_MS = 3000;

/** One run of a program, with no shell, our stdin and our signals. */
export class Program {
  /** As a shell would report it. Unknown until the program has ended. */
  status: number | undefined;
  /** Resolves to the status. Unset until the program is started. */
  ended: Promise<number> | undefined;
  /** Whether `output` ended early, because the program outlasted a signal to stop. Calling it again gives the rest. */
  wasCutShort = false;
  /** Whether we were told to stop while the program ran. */
  wasStopped = false;
  readonly #words: readonly string[];
  readonly #warn: (message: string) => void;
  #child: ChildProcess | undefined;
  #capture: Capture | undefined;
  #onCut = (): void => {};

  constructor(words: readonly string[], warn: (message: string) => void) {
    this.#words = words;
    this.#warn = warn;
  }

  /** Starts the program when first read, and yields its stdout and stderr as one. */
  async *output(): AsyncGenerator<Uint8Array> {
    this.ended ??= this.#run();
    this.wasCutShort = false;
    const cut = new Promise<void>((resolve) => {
      this.#onCut = resolve;
    });
    const output = this.#capture?.output;
    try {
      if (output) yield* output;
    } finally {
      // Our reader has gone. The program finds a closed pipe, as it would have without us.
      if (!output?.readableEnded) this.#capture?.close();
    }
    await Promise.race([this.ended, cut]);
  }

  #run(): Promise<number> {
    forwardSignals(
      () => this.#child,
      () => {
        this.wasStopped ||= this.status === undefined;
        setTimeout(() => this.#cutShort(), STOP_MS).unref();
      },
    );
    return this.#start()
      .catch((error) => statusOfFailure(error, this.#words[0] ?? '', this.#warn))
      .then((status) => this.#finish(status));
  }

  async #start(): Promise<number> {
    const [file = '', ...args] = this.#words;
    const pipe = openPipe();
    if (!pipe && process.platform !== 'win32')
      this.#warn('no pipe can be made here, so stdout and stderr may be out of order');
    try {
      const target = pipe?.writer ?? 'pipe';
      this.#child = spawn(file, args, { stdio: ['inherit', target, target] });
    } finally {
      if (pipe) closeSync(pipe.writer);
    }
    const { stdout, stderr } = this.#child;
    this.#capture = new Capture([pipe?.reader, stdout, stderr].flatMap((stream) => stream ?? []));
    return statusOf(this.#child).finally(pipe?.watchForEnd);
  }

  #finish(status: number): number {
    this.status = status;
    this.#child = undefined;
    this.#capture?.drain();
    // Timers run before reads do, so the pipe gets one more turn of the event loop.
    setTimeout(() => setImmediate(() => this.#stopWaiting()), LINGER_MS).unref();
    return status;
  }

  #stopWaiting(): void {
    if (!this.#capture?.isOpen) return;
    this.#warn('a process that the program left behind still holds its output; what it prints is not shown');
    this.#capture.abandon();
  }

  /** Ends the output early: whoever sent the signal may kill us next, before anything is printed. */
  #cutShort(): void {
    if (!this.#child || this.wasCutShort) return;
    this.wasCutShort = true;
    this.#warn('the program has not stopped; showing its output so far, and the rest on stderr when it ends');
    this.#capture?.cut();
    this.#onCut();
  }
}

export function statusOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    child.on('exit', (code, signal) => resolve(signal ? SIGNALLED + constants.signals[signal] : (code ?? SIGNALLED)));
    // A child that has started reports a signal that it could not be sent, and runs on. On Windows, cmd.exe starts
    // even for a program that is missing.
    child.on('error', (error) => (child.pid === undefined || systemCodeOf(error) === 'ENOENT') && reject(error));
  });
}

/** Says why a program did not start, and returns the status that a shell gives for that. */
export function statusOfFailure(error: unknown, file: string, warn: (message: string) => void): number {
  const code = systemCodeOf(error) ?? messageOf(error);
  const isMissing = code === 'ENOENT' || code === 'ENOTDIR';
  const hint = /[\s|;&<>]/.test(file) ? "; give each word as an argument, or a whole command line to sh -c '…'" : '';
  warn(`cannot run ${JSON.stringify(file)}: ${isMissing ? `not found${hint}` : code}`);
  return isMissing ? NOT_FOUND : CANNOT_EXECUTE;
}

const STOPPING: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const OTHERS: readonly NodeJS.Signals[] = process.platform === 'win32' ? [] : ['SIGUSR1', 'SIGUSR2'];
const FROM_KEYBOARD: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];

/** Passes our signals to the child, and calls `onStop` for each that asks us to end. */
export function forwardSignals(childOf: () => ChildProcess | undefined, onStop: () => void): void {
  for (const signal of [...STOPPING, ...OTHERS]) {
    let count = 0;
    process.on(signal, function forward() {
      const child = childOf();
      count += 1;
      // A terminal has sent Ctrl-C to the child as well, and many programs skip their clean-up on a second one.
      if (!(count === 1 && FROM_KEYBOARD.includes(signal) && isatty(0))) child?.kill(signal);
      if (!STOPPING.includes(signal)) return;
      onStop();
      // With the child gone we are only printing, so a second signal may end us.
      if (!child) process.off(signal, forward);
    });
  }
}
