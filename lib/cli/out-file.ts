import { lstatSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { CompressorError, messageOf, systemCodeOf } from '../base/errors.ts';
import { statInput } from './read-document.ts';

function refusal(out: string, why: string): CompressorError {
  return new CompressorError('BAD_FILE', `--out ${JSON.stringify(out)} ${why}`, { option: 'out' });
}

function attempt<Value>(out: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw refusal(out, `cannot be written (${systemCodeOf(error) ?? messageOf(error)})`);
  }
}

/** Refuses a target that must not be replaced. The input is known by its inode, under any name and behind stdin. */
export function checkOutFile(out: string, input: string): void {
  if (out === '' || out.endsWith('/')) throw refusal(out, 'names no file');
  // A missing folder is more likely a slip than a wish to have it made.
  attempt(out, () => statSync(dirname(out)));
  const target = attempt(out, () => lstatSync(out, { throwIfNoEntry: false }));
  if (!target) return;
  if (target.isSymbolicLink()) throw refusal(out, 'is a symlink');
  if (!target.isFile()) throw refusal(out, 'is not a regular file');
  const source = statInput(input);
  if (source?.dev === target.dev && source.ino === target.ino) throw refusal(out, 'is the input file');
}

/** Writes aside and renames, so that a reader sees the old content or all of the new. */
export function writeOutFile(out: string, input: string, content: string): void {
  // Again, as the wait for stdin may have been long.
  checkOutFile(out, input);
  attempt(out, () => writeFileSync(out, content));
}
