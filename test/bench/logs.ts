import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/cli.ts';
import { joinedLogs } from './cases.ts';

/** A file of the real CI logs, joined and repeated to the size, and cut at a line end. */
export function realLog(bytes) {
  const all = joinedLogs();
  const repeated = Buffer.concat(Array.from({ length: Math.ceil(bytes / all.length) }, () => all));
  const file = join(scratch(), 'joined.log');
  writeFileSync(file, repeated.subarray(0, repeated.lastIndexOf('\n', bytes - 1) + 1));
  return file;
}
