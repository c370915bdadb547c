import { execFileSync } from 'node:child_process';
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Pipe {
  readonly reader: Socket;
  /** The descriptor to hand to a child, and then to close. */
  readonly writer: number;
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
    execFileSync('mkfifo', [path], { stdio: 'ignore', env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    // Without O_NONBLOCK, opening one end waits for the other.
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { writer: openSync(path, constants.O_WRONLY), reader: new Socket({ fd, readable: true, writable: false }) };
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
