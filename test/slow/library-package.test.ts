import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { bareEnv, root, scratch } from '../support/cli.ts';

function run(program, args, cwd) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env: bareEnv(), encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

const STRICT = [
  '--ignoreConfig',
  '--strict',
  '--exactOptionalPropertyTypes',
  '--target',
  'es2022',
  '--module',
  'nodenext',
];
const tsc = (args, cwd) =>
  run(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...STRICT, ...args], cwd);

/** npm 10 runs `prepare` even when told to ignore scripts, which would rebuild under the other tests. */
function builtCopy() {
  const copy = scratch();
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  for (const folder of ['.build', 'bin']) cpSync(join(root, folder), join(copy, folder), { recursive: true });
  return copy;
}

test('the tarball, alone in an empty project, serves a strict TypeScript consumer', async () => {
  const project = scratch();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run('npm', ['pack', '--pack-destination', project], builtCopy());
  const tarball = readdirSync(project).find((name) => name.endsWith('.tgz'));
  run('npm', ['install', '--offline', '--no-audit', `./${tarball}`], project);
  const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(installed, ['tool-result-compressor']);

  // Neither Node's types nor a browser's are there, and our declarations are checked too.
  copyFileSync(join(root, 'test/fixtures/library/consumer.ts'), join(project, 'consumer.ts'));
  tsc(['--lib', 'es2022', 'consumer.ts'], project);
  const { verdict, restored, option } = await import(pathToFileURL(join(project, 'consumer.js')).href);
  assert.deepEqual([verdict, restored, option], ['succeeded', 'ok\n', 'budgetChars']);
});

test("each adapter's line compiles against its framework's types", () => {
  tsc(['--noEmit', '--skipLibCheck', '--types', 'node', 'test/fixtures/library/frameworks.ts'], root);
});

test('the same lines compile against version 7 of the AI SDK', () => {
  const project = join(root, 'test/fixtures/library/tsconfig.ai7.json');
  run(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), '--project', project], root);
});
