import { randomBytes } from 'node:crypto';
import { linkSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type KeySource, parseKey } from '../encryption.ts';
import { unavailable } from '../errors.ts';
import { ifPresent, removeFile, unlessTaken, writeNewFile } from './files.ts';

const KEY_BYTES = 32;

/** The key in a file of `folder`. A damaged file is never replaced, as its owner may be able to repair it. */
export function keyFile(folder: string): KeySource {
  const file = join(folder, 'key');

  const read = (): Uint8Array | undefined => {
    const text = ifPresent(() => readFileSync(file, 'utf8'));
    const key = parseKey(text ?? '');
    if (text !== undefined && !key) throw unavailable('the key file is damaged; mend or delete it');
    return key;
  };

  const forReading = (): Uint8Array => {
    const key = read();
    if (!key) throw unavailable('no key: the key file is missing and TRC_KEY is not set');
    return key;
  };

  const make = (): Uint8Array => {
    const tempPath = `${file}.${randomBytes(8).toString('hex')}.tmp`;
    try {
      writeNewFile(tempPath, `${randomBytes(KEY_BYTES).toString('hex')}\n`);
      // A link appears whole and never replaces a file, so of two first runs one wins and the other reads its key.
      unlessTaken(() => linkSync(tempPath, file));
    } finally {
      removeFile(tempPath);
    }
    return forReading();
  };

  return { forWriting: () => read() ?? make(), forReading };
}
