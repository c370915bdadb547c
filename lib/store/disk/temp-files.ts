import { createHash, randomBytes } from 'node:crypto';
import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { systemCodeOf } from '../../base/errors.ts';
import { DAY_MS, hasExpired } from '../limits.ts';
import { filesIn, removeFile } from './files.ts';

const NAME = /^([0-9a-f]{8})-(\d+)-[0-9a-f]{12}\.tmp$/;
const PID_NAMESPACE = '/proc/self/ns/pid';

/** Files on their way into the store. Each name holds its process id, so that leftovers of a killed one can be found. */
export function tempFiles(folder: string) {
  const ourNamespace = pidNamespaceId();
  return {
    newPath: (): string => join(folder, `${ourNamespace}-${process.pid}-${randomBytes(6).toString('hex')}.tmp`),
    /** Removes the files of processes that are gone. Any other file is removed after a day without a write. */
    sweep(): void {
      for (const name of filesIn(folder, NAME)) {
        const [, namespace, pid] = NAME.exec(name) ?? [];
        const file = join(folder, name);
        if ((namespace === ourNamespace && isGone(Number(pid))) || isStale(file)) removeFile(file);
      }
    },
    clear(): void {
      for (const name of filesIn(folder, NAME)) removeFile(join(folder, name));
    },
  };
}

/** A process id means nothing on another machine, or in a container or sandbox that shares the folder. */
function pidNamespaceId(): string {
  const namespace = existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : '';
  return createHash('sha256').update(`${hostname()} ${namespace}`).digest('hex').slice(0, 8);
}

function isGone(pid: number): boolean {
  try {
    // Signal 0 only checks that the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return systemCodeOf(error) === 'ESRCH';
  }
}

function isStale(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return stats !== undefined && hasExpired(stats.mtimeMs, DAY_MS, Date.now());
}
