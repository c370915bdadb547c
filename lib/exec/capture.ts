import { execFileSync, spawn } from 'node:child_process';
import { constants, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { orNothing } from '../base/errors.ts';

const BUFFERED_BYTES = 1 << 18;
/** More than any pipe holds. */
const LAST_BYTES = 1 << 22;
const POLL_MS = 5;

/** The system's own programs come before the project's. */
const systemEnvironment = (): NodeJS.ProcessEnv => ({ PATH: `/usr/bin:/bin:${process.env.PATH}` });

/** What a program writes, as one stream that can be ended before the pipes behind it do. */
export class Capture {
  output = this.#newOutput();
  readonly #pipes: Set<Readable>;
  #allowance = BUFFERED_BYTES;

  constructor(pipes: readonly Readable[]) {
    this.#pipes = new Set(pipes);
    for (const pipe of pipes) {
      pipe.on('data', (chunk) => {
        if (!this.output.push(chunk) && this.output.readableLength >= this.#allowance) pipe.pause();
      });
      pipe.on('error', (error) => this.output.destroy(error));
      pipe.on('close', () => {
        this.#pipes.delete(pipe);
        if (!this.isOpen) this.output.push(null);
      });
    }
  }

  get isOpen(): boolean {
    return this.#pipes.size > 0;
  }

  /** Empties the pipes however slow our reader is, so that closing them loses nothing that is in them now. */
  drain(): void {
    this.#allowance += LAST_BYTES;
    this.#resume();
  }

  /** Ends `output`, and puts a new one in its place for whatever still comes. */
  cut(): void {
    if (this.isOpen) this.output.push(null);
    this.output = this.#newOutput();
    if (!this.isOpen) this.output.push(null);
  }

  close(): void {
    for (const pipe of this.#pipes) pipe.destroy();
  }

  /** Leaves each pipe to a `cat` that ends with its last writer. With no reader, a server would die of its next line. */
  abandon(): void {
    for (const pipe of process.platform === 'win32' ? [] : this.#pipes) {
      spawn('cat', { stdio: [pipe, 'ignore', 'ignore'], detached: true, cwd: '/', env: systemEnvironment() })
        .on('error', () => {})
        .unref();
    }
    this.close();
  }

  #newOutput(): Readable {
    return new Readable({ highWaterMark: BUFFERED_BYTES, read: () => this.#resume() });
  }

  #resume(): void {
    for (const pipe of this.#pipes) pipe.resume();
  }
}

interface Pipe {
  readonly reader: Socket;
  /** The descriptor to hand to a child, and then to close. */
  readonly writer: number;
  /** Call it when the child has ended. */
  watchForEnd(): void;
}

/**
 * A pipe of the operating system, or none where it cannot be made. Node has no call for one: what it gives a child are
 * sockets, on which `> /dev/stderr` fails. A named pipe whose name is removed at once is the same thing, and what
 * passes through it never touches a disk.
 */
export function openPipe(): Pipe | undefined {
  if (process.platform === 'win32') return undefined;
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'trc-'));
    const path = join(folder, 'pipe');
    execFileSync('mkfifo', [path], { stdio: 'ignore', env: systemEnvironment() });
    // Without O_NONBLOCK, opening one end waits for the other.
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    const reader = new Socket({ fd, readable: true, writable: false });
    return { writer, reader, watchForEnd: () => pollForEnd(fd, reader) };
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * On macOS, Node never hears that the last writer has closed a named pipe (nodejs/node#45210). A read tells on any
 * system: it gives 0 bytes then, and fails with EAGAIN while a writer remains.
 */
function pollForEnd(fd: number, reader: Socket): void {
  if (reader.destroyed) return;
  const buffer = Buffer.allocUnsafe(BUFFERED_BYTES);
  const size = reader.isPaused() ? undefined : orNothing(() => readSync(fd, buffer));
  if (size !== undefined) reader.push(size === 0 ? null : buffer.subarray(0, size));
  if (size !== 0) setTimeout(pollForEnd, POLL_MS, fd, reader);
}
