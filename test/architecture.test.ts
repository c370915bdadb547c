import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { test } from 'node:test';
import { root } from './support/cli.ts';

/** The table of folders in docs/architecture.md, which so cannot drift from the code. */
const [, page] = readFileSync(join(root, 'docs/architecture.md'), 'utf8').split(/^## /m);
const table = [...page.matchAll(/^\| `(\w+)\/` \|[^|]*\|([^|]*)\| (.*) \|$/gm)];
const folders = new Map(table.map(([, name, imports, touches]) => [name, { imports, isPure: touches === 'nothing' }]));

const lib = join(root, 'lib');
const files = readdirSync(lib, { recursive: true })
  .filter((path) => path.endsWith('.ts') && path.includes(sep))
  .map((path) => {
    const source = readFileSync(join(lib, path), 'utf8');
    const imports = [...source.matchAll(/(?:\bfrom |\bimport\()'([^']+)'/g)].map(([, name]) => name);
    return { path, folder: path.split(sep)[0], source, imports };
  });

test('the page lists every folder', () => {
  assert.deepEqual([...folders.keys()].sort(), [...new Set(files.map(({ folder }) => folder))].sort());
});

test('a folder imports only those that the page allows it', () => {
  const forbidden = files.flatMap(({ path, folder, imports }) => {
    const allowed = folders.get(folder).imports;
    const targets = imports
      .filter((name) => name.startsWith('.'))
      .map((name) => join(dirname(path), name).split(sep)[0]);
    const isAllowed = (target) =>
      [folder, 'base', 'options'].includes(target) ||
      allowed.includes(`\`${target}\``) ||
      (allowed.trim() === 'any' && folders.has(target));
    return targets.filter((target) => !isAllowed(target)).map((target) => `${path} imports ${target}`);
  });
  assert.deepEqual(forbidden, []);
});

test('a pure folder uses no Node module, process, clock, randomness or locale', () => {
  const impure =
    /'node:|\bprocess\.|\bBuffer\b|\bDate\.now|new Date\(\)|performance\.|Math\.random|toLocale|localeCompare|\bIntl\.|console\./;
  const pure = files.filter(({ folder }) => folders.get(folder).isPure);
  const code = (source) => source.replace(/^\s*(?:\/\/|\/?\*).*$/gm, '');
  assert.deepEqual(
    pure.filter(({ source }) => impure.test(code(source))).map(({ path }) => path),
    [],
  );
});
