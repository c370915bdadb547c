// The hook's way into the log of small results. It imports nothing of the store, as each kilobyte shows in every call.
import { closeSync, fstatSync, mkdirSync, openSync, writeSync } from 'node:fs';

export const USAGE_LOG_BYTES = 2 ** 17;

/** Appends the line that `countSmallResult` would. False if the log is full or cannot be written, which takes that function. */
export function countQuickly(dataFolder: string, chars: number): boolean {
  let log: number | undefined;
  try {
    const folder = `${dataFolder}/store/small`;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    log = openSync(`${folder}/current.log`, 'a', 0o600);
    if (fstatSync(log).size > USAGE_LOG_BYTES) return false;
    return writeSync(log, `\n${new Date().toISOString().slice(0, 10)} - 1 0 0 ${chars} 0 0;`) > 0;
  } catch {
    return false;
  } finally {
    if (log !== undefined) closeSync(log);
  }
}
