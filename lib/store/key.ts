import { randomBytes } from 'node:crypto';
import { linkSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, removeFile, unlessTaken, writeNewFile } from './backends/disk/files.ts';
import type { KeySource } from './encrypted-codec.ts';
import { unavailable } from './failures.ts';

const KEY_BYTES = 32;

export function parseKey(text: string): Uint8Array | undefined {
  const digits = text.trim();
  return /^[0-9a-f]{64}$/i.test(digits) ? Buffer.from(digits, 'hex') : undefined;
}

/** The key in `TRC_KEY`. A bad one fails when it is used, so that it costs the ref and not the result. */
export function statedKey(text: string | undefined): KeySource {
  const load = (): Uint8Array => {
    const key = parseKey(text ?? '');
    if (!key) throw unavailable(text ? 'TRC_KEY must be 64 hex digits' : 'Redis needs TRC_KEY');
    return key;
  };
  return { forWriting: load, forReading: load };
}

/** The key in a file of `folder`. A damaged file is never replaced, as its owner may be able to mend it. */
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
    const draft = `${file}.${randomBytes(8).toString('hex')}.tmp`;
    try {
      writeNewFile(draft, `${randomBytes(KEY_BYTES).toString('hex')}\n`);
      // A link appears whole and never replaces a file, so of two first runs one wins and the other reads its key.
      unlessTaken(() => linkSync(draft, file));
    } finally {
      removeFile(draft);
    }
    return forReading();
  };

  return { forWriting: () => read() ?? make(), forReading };
}
