// What Linux tells of other processes through /proc. One may end while we look at it, or belong to another user.
import { type BigIntStats, constants, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { orNothing } from '../../base/errors.ts';

/** The processes that have `file` open for writing. `stats` tells it from another file that took its name. */
export function writersOf(file: string, stats: BigIntStats): number[] {
  const writesThrough = (pid: string, fd: string): boolean => {
    // The name is compared first, because a look at a file on a dead mount would hang.
    if (readlinkSync(`/proc/${pid}/fd/${fd}`) !== file) return false;
    const { dev, ino } = statSync(`/proc/${pid}/fd/${fd}`, { bigint: true });
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8'))?.[1] ?? '';
    const writes = (Number.parseInt(flags, 8) & (constants.O_WRONLY | constants.O_RDWR)) !== 0;
    return writes && dev === stats.dev && ino === stats.ino;
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) =>
      orNothing(() => readdirSync(`/proc/${pid}/fd`))?.some((fd) => orNothing(() => writesThrough(pid, fd))),
    )
    .map(Number);
}

/** The process itself, its parent, and so on up. */
export function ancestorsOf(pid: number): number[] {
  const status = orNothing(() => readFileSync(`/proc/${pid}/status`, 'utf8')) ?? '';
  const parent = Number(/^PPid:\s*(\d+)/m.exec(status)?.[1]);
  return parent > 0 ? [pid, ...ancestorsOf(parent)] : [pid];
}

/** The variables that a process was started with, whatever it has exported since. */
export function firstEnvironmentOf(pid: number): Record<string, string> {
  const entries = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
  return Object.fromEntries(entries.flatMap((entry) => (/^[^=]+=/.test(entry) ? [entry.split(/=(.*)/s)] : [])));
}
