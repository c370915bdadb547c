import { lstatSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { CompressorError, messageOf, systemCodeOf } from '../base/errors.ts';
import { statInput } from './read-document.ts';

export function refusal(option: string, file: string, why: string): CompressorError {
  return new CompressorError('BAD_FILE', `--${option} ${JSON.stringify(file)} ${why}`, { option });
}

export function attempt<Value>(option: string, file: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw refusal(option, file, `cannot be written (${systemCodeOf(error) ?? messageOf(error)})`);
  }
}

/** Refuses a target that must not be replaced. The input is known by its inode, under any name and behind stdin. */
export function checkTarget(option: string, file: string, input: string | undefined): void {
  if (file === '' || file.endsWith('/')) throw refusal(option, file, 'names no file');
  // A missing folder is more likely a slip than a wish to have it made.
  attempt(option, file, () => statSync(dirname(file)));
  const target = attempt(option, file, () => lstatSync(file, { throwIfNoEntry: false }));
  if (!target) return;
  if (target.isSymbolicLink()) throw refusal(option, file, 'is a symlink');
  if (!target.isFile()) throw refusal(option, file, 'is not a regular file');
  const source = input === undefined ? undefined : statInput(input);
  if (source?.dev === target.dev && source.ino === target.ino) throw refusal(option, file, 'is the input file');
}
