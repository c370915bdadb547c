// What the system tells of other processes: through /proc on Linux, and through lsof on macOS. A process may end while
// we look at it, or belong to another user.
import { spawnSync } from 'node:child_process';
import { type BigIntStats, constants, existsSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { orNothing } from '../../base/errors.ts';

/** Where there is no /proc, the trap passes the output of `env` in this variable. */
export const FIRST_ENVIRONMENT = 'TRC_FIRST_ENVIRONMENT';

export const hasProc = (): boolean => existsSync('/proc/self/fd');

/** The processes that have a file open for writing. */
export interface Writers {
  readonly pids: readonly number[];
  parentOf(pid: number): number | undefined;
}

/** `stats` tells the file from another that took its name. */
export function writersOf(file: string, stats: BigIntStats): Writers {
  return hasProc() ? writersInProc(file, stats) : writersByLsof(file);
}

function writersInProc(file: string, stats: BigIntStats): Writers {
  const writesThrough = (pid: string, fd: string): boolean => {
    // The name is compared first, because a look at a file on a dead mount would hang.
    if (readlinkSync(`/proc/${pid}/fd/${fd}`) !== file) return false;
    const { dev, ino } = statSync(`/proc/${pid}/fd/${fd}`, { bigint: true });
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8'))?.[1] ?? '';
    const writes = (Number.parseInt(flags, 8) & (constants.O_WRONLY | constants.O_RDWR)) !== 0;
    return writes && dev === stats.dev && ino === stats.ino;
  };
  const writes = (pid: string): boolean =>
    orNothing(() => readdirSync(`/proc/${pid}/fd`))?.some((fd) => orNothing(() => writesThrough(pid, fd))) ?? false;
  const parentOf = (pid: number): number | undefined =>
    orNothing(() => Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]));
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name) && writes(name));
  return { pids: pids.map(Number), parentOf };
}

/** lsof prints a field a line: `p` opens a process, `R` is its parent, and `a` is how it opened the file. */
function writersByLsof(file: string): Writers {
  const options = { env: { PATH: '/usr/sbin:/usr/bin' }, encoding: 'utf8' } as const;
  const listing = spawnSync('lsof', ['-w', '-n', '-P', '-F', 'pRfa', '--', file], options).stdout ?? '';
  const writers = listing.split(/^p/m).filter((fields) => /^a[wu]$/m.test(fields));
  const parents = new Map(writers.map((fields) => [Number.parseInt(fields, 10), Number(/^R(\d+)/m.exec(fields)?.[1])]));
  return { pids: [...parents.keys()], parentOf: (pid) => parents.get(pid) };
}

/** The file that stdout and stderr both go to, from what the trap found: a path, or lsof's listing of the two. */
export function captureFileIn(found: string): string | undefined {
  if (found.startsWith('/')) return found;
  const [stdout, stderr] = found.match(/(?<=^n)\/.*/gm) ?? [];
  if (stdout === undefined || stdout !== stderr) return undefined;
  // Outside a UTF-8 locale, lsof writes each byte of other scripts as `\xNN`.
  return stdout.replace(/(?:\\x[\da-f]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString());
}

/** The variables that the shell had before its command, whatever that has exported since. */
export function firstEnvironmentOf(shell: number): Record<string, string> {
  const entries =
    process.env[FIRST_ENVIRONMENT]?.split('\n') ?? readFileSync(`/proc/${shell}/environ`, 'utf8').split('\0');
  return Object.fromEntries(entries.flatMap((entry) => (/^[^=]+=/.test(entry) ? [entry.split(/=(.*)/s)] : [])));
}
