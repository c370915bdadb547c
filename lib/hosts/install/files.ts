import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { toText } from '../../base/bytes.ts';
import { CompressorError, systemCodeOf } from '../../base/errors.ts';

const ANY_WRITE_BIT = 0o222;

const refusal = (file: string, why: string): CompressorError => new CompressorError('BAD_FILE', `${file} ${why}`);

/** A file's exact text, byte order mark included; nothing if there is no such file. */
export function readText(file: string): string | undefined {
  let bytes: Buffer | undefined;
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) bytes = readFileSync(file);
  } catch (error) {
    throw refusal(file, `cannot be read (${systemCodeOf(error)})`);
  }
  if (!bytes) throw refusal(file, 'is neither a file nor a link to one');
  if (!isUtf8(bytes)) throw refusal(file, 'is not UTF-8');
  return toText(bytes);
}

export function listFolder(folder: string): string[] {
  return existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
}

/** The folders that writing `file` would make, deepest first. */
export function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** An atomic write needs a writable folder. The file's mode is checked too, since a rename would ignore it. */
export function assertWritable(file: string): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && (stats.mode & ANY_WRITE_BIT) === 0) throw refusal(file, 'is read-only');
  try {
    if (stats) accessSync(file, constants.W_OK);
    accessSync(dirname(stats ? realpathSync(file) : (missingFolders(file).at(-1) ?? file)), constants.W_OK);
  } catch (error) {
    throw refusal(file, `cannot be written (${systemCodeOf(error)})`);
  }
}
