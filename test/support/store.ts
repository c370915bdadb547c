import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { settle } from '../../lib/options/option.ts';
import { storeOptions } from '../../lib/options/store.ts';

export const KEY = '0123456789abcdef'.repeat(4);
export const OTHER_KEY = 'fedcba9876543210'.repeat(4);
export const HOUR = 3_600_000;

export const limitsOf = (given = {}) => settle(storeOptions, given);
export const refOf = (content) => `sha256:${createHash('sha256').update(content).digest('hex')}`;
export const idOf = (ref) => ref.slice(7, 23);

/** Bytes that look random, and are the same for the same seed. */
export const noise = (size, seed = '') => createHash('shake128', { outputLength: size }).update(String(seed)).digest();

export function fakeClock(now = Date.UTC(2030, 2, 1, 12)) {
  return Object.assign(() => now, { advance: (ms) => (now += ms) });
}

export async function put(store, content) {
  const writer = await store.begin();
  await writer.write(Buffer.from(content));
  return writer.commit();
}

export async function get(store, ref) {
  const original = await store.read(ref);
  try {
    const chunks = [];
    for await (const chunk of original.chunks()) chunks.push(chunk);
    return Buffer.concat(chunks);
  } finally {
    await original.close();
  }
}

/** Which of these texts the store can restore. Asking renews them. */
export async function restorable(store, texts) {
  const found = [];
  for (const text of texts) {
    await get(store, refOf(text)).then(
      (bytes) => found.push(bytes.toString()),
      () => {},
    );
  }
  return found;
}

export const pathsUnder = (folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
export const filesUnder = (folder) => pathsUnder(folder).filter((path) => statSync(path).isFile());

/** Every name and every byte under a folder. */
export const everythingUnder = (folder) =>
  [...pathsUnder(folder), ...filesUnder(folder).map((file) => readFileSync(file, 'latin1'))].join('\n');

/** A failing test run, long enough to be shortened. */
export function failingLog(name = 'checkout') {
  const passes = Array.from({ length: 900 }, (_, at) => `tests/test_${name}.py::test_case_${at} PASSED`);
  return [
    ...passes,
    `FAILED tests/test_${name}.py::test_total - assert 41 == 42`,
    '1 failed, 900 passed in 3.2s\n',
  ].join('\n');
}

/** An original for each number. Every fourth has several segments. */
export const contentOf = (seed) => Buffer.alloc(seed % 4 === 0 ? 600_000 : 9000, noise(997, seed));

export const refIn = (text) => /sha256:[0-9a-f]{16}/.exec(text)?.[0];
