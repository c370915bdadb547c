import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isCompressorError, orNothing, systemCodeOf } from '../../base/errors.ts';
import { findFolders } from '../../config/folders.ts';

export type ActivityKind = 'call' | 'error';

export interface Activity {
  readonly time: string;
  /** Our own words. It never holds a command or a part of a result. */
  readonly text: string;
}

const fileOf = (host: string, kind: ActivityKind): string => join(findFolders().data, 'activity', `${host}.${kind}`);

/** Keeps the latest call or error of a host for `doctor`. It never throws, and the log never grows. */
export function noteActivity(host: string, kind: ActivityKind, text: string): void {
  try {
    const file = fileOf(host, kind);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { mode: 0o600 });
  } catch {
    // This was the last place to report a fault.
  }
}

/** Only our own messages are sure not to quote the input, so any other error goes by its name. */
export function noteError(host: string, error: unknown): void {
  const name = systemCodeOf(error) ?? (error instanceof Error ? error.name : 'unknown');
  noteActivity(host, 'error', isCompressorError(error) ? error.message : `internal error (${name})`);
}

export function lastActivity(host: string, kind: ActivityKind): Activity | undefined {
  const file = fileOf(host, kind);
  return orNothing(() => ({ time: statSync(file).mtime.toISOString(), text: readFileSync(file, 'utf8') }));
}
