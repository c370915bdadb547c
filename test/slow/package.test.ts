import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PRODUCT, VERSION } from '../../lib/base/version.ts';
import { bareEnv, root, scratch } from '../support/cli.ts';
import { put } from '../support/files.ts';

const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** Some of the project's files in a new folder, with its packages, and a way to run a script there. */
function copyOf(...paths) {
  const cwd = scratch();
  for (const path of paths) cpSync(join(root, path), join(cwd, path), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'));
  const node = (...args) => spawnSync(process.execPath, args, { cwd, env: bareEnv(), encoding: 'utf8' });
  return { at: (path) => join(cwd, path), node };
}

test("the name and version in the code are package.json's", () => {
  assert.deepEqual([PRODUCT, VERSION], [manifest.name, manifest.version]);
});

test('there are no dependencies, which a global install from git would silently leave out', () => {
  assert.deepEqual({ ...manifest.dependencies, ...manifest.optionalDependencies }, {});
});

test('the build carries the licences of bundled libraries, and of no others', () => {
  const notices = readFileSync(join(root, '.build/THIRD-PARTY-LICENSES.txt'), 'utf8');
  for (const name of ['cac', 'valibot', '@noble/hashes', 'json-canonicalize']) {
    assert.match(notices, new RegExp(`^${name} [\\d.]+ \\(MIT\\)$`, 'm'));
  }
  assert.match(notices, /Permission is hereby granted/);
  assert.doesNotMatch(notices, /^(?:esbuild|fast-check) /m);
});

test('unbuilt, the bin says what to run', () => {
  const { status, stdout, stderr } = copyOf('bin').node('bin/tool-result-compressor.mjs');
  assert.deepEqual([status, stdout], [2, '']);
  assert.match(stderr, /npm run build/);
});

test('a build is repeated only when it is stale or incomplete, and leaves nothing old behind', () => {
  const { at, node } = copyOf('.build', '.scripts', 'lib', 'package.json', 'package-lock.json', 'tsconfig.json');
  const builds = () => {
    const before = statSync(at('.build/stamp.json')).ino;
    assert.equal(node('.scripts/ready.mjs').status, 0);
    return statSync(at('.build/stamp.json')).ino !== before;
  };
  writeFileSync(at('lib/base/version.ts'), readFileSync(at('lib/base/version.ts'), 'utf8').replace(VERSION, '99.0.0'));
  writeFileSync(at('.build/cli/old.cjs'), '');
  assert.equal(builds(), true);
  assert.match(readFileSync(at('.build/cli/main.cjs'), 'utf8'), /99\.0\.0/);
  assert.equal(existsSync(at('.build/cli/old.cjs')), false);
  assert.equal(builds(), false);
  rmSync(at('.build/cli/main.cjs'));
  assert.equal(builds(), true);
});

test('the test script fails unless a test ran and passed', () => {
  const { at, node } = copyOf('.scripts', 'package.json');
  mkdirSync(at('test'));
  const statusWith = (body) => {
    writeFileSync(at('test/a.test.ts'), `import { test } from 'node:test';\n${body}`);
    return node('.scripts/test.mjs').status;
  };
  assert.match(node('.scripts/test.mjs').stderr, /no test file/);
  assert.equal(statusWith(''), 1);
  assert.equal(statusWith("test.skip('a');"), 1);
  assert.equal(statusWith("test('a', () => { throw 1; });"), 1);
  assert.equal(statusWith("test('a', () => {});"), 0);
  put(at('test/slow/b.test.ts'), 'throw 1;');
  assert.deepEqual([node('.scripts/test.mjs').status, node('.scripts/test.mjs', '--slow').status], [0, 1]);
});
