import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../support/cli.ts';

/** Node parses a bundle whole. A large library in one of these belongs behind an entry of `imports` in package.json. */
const MOST_KILOBYTES = { 'trc-hook': 48, main: 16, pack: 128, compress: 375, run: 375, 'hook-reply': 375 };

test('the bundles that a tool call waits for stay small', () => {
  for (const [name, most] of Object.entries(MOST_KILOBYTES)) {
    const { size } = statSync(join(root, '.build/cli', `${name}.cjs`));
    assert.ok(size <= most * 1000, `${name}.cjs has ${size} bytes`);
  }
});

test('the installed hook does without the parser of the command line', () => {
  const hasCac = (name) => readFileSync(join(root, '.build/cli', `${name}.cjs`), 'utf8').includes('CACError');
  assert.deepEqual(['main', 'trc-hook', 'hook-reply'].filter(hasCac), ['main']);
});
