// Holds the code to the tables in docs/architecture.md, so that the page cannot drift from it.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { root } from './support/cli.ts';

const lib = join(root, 'lib');
const ALWAYS_ALLOWED = ['base', 'options'];
const IMPURE =
  /'node:|\bprocess\.|\bBuffer\b|\bDate\.now|new Date\(\)|performance\.|Math\.random|toLocale|localeCompare|\bIntl\.|console\./;

const namesIn = (cell) => [...cell.matchAll(/`([\w./-]+)`/g)].map(([, name]) => name.replace(/\/$/, ''));

/**
 * Each table whose head reads "In `FOLDER/` | Job | May also import | Touches". A row names one or more parts of that
 * folder, each a folder or a file, and the parts beside them that they may import.
 */
function tablesOf(page) {
  const found = page.matchAll(/^\| In `([\w/-]+)\/` \| Job \| May also import \| Touches \|\n.*\n((?:\|.*\n)+)/gm);
  return [...found].map(([, folder, body]) => {
    const rows = body.trim().split('\n');
    const parts = rows.flatMap((row) => {
      const [, names, , imports, touches] = row.split('|').map((cell) => cell.trim());
      const allowed = [...namesIn(names), ...namesIn(imports)];
      return namesIn(names).map((name) => [name, { allowed, importsAny: imports === 'any', touches }]);
    });
    return { folder: folder === 'lib' ? '' : `${folder}/`, title: `${folder}/`, parts: new Map(parts) };
  });
}

/** Types count as imports, and so does `import()`. */
function fileAt(path) {
  const source = readFileSync(join(lib, path), 'utf8');
  const imported = [...source.matchAll(/(?:\bfrom |\bimport[( ])'([.#][^']+)'/g)];
  const pathOf = (name) =>
    name.startsWith('#') ? relative(lib, fileURLToPath(import.meta.resolve(name))) : join(dirname(path), name);
  return {
    path,
    code: source.replace(/^\s*(?:\/\/|\/?\*).*$/gm, ''),
    imports: imported.map(([, name]) => pathOf(name)),
  };
}

/** One cycle of a graph that is given as pairs, written as a path. Nothing if it has none. */
function findCycle(edges) {
  const cleared = new Set();
  const visit = (node, trail) => {
    if (trail.includes(node)) return [...trail.slice(trail.indexOf(node)), node].join(' -> ');
    if (cleared.has(node)) return undefined;
    for (const [from, to] of edges) {
      const cycle = from === node && visit(to, [...trail, node]);
      if (cycle) return cycle;
    }
    cleared.add(node);
    return undefined;
  };
  return edges.map(([from]) => visit(from, [])).find(Boolean);
}

const tables = tablesOf(readFileSync(join(root, 'docs/architecture.md'), 'utf8'));
const files = readdirSync(lib, { recursive: true })
  .filter((path) => path.endsWith('.ts') && path.includes(sep))
  .map(fileAt);
const imports = files.flatMap(({ path, imports }) => imports.map((target) => [path, target]));

const partIn = (folder, path) => (path.startsWith(folder) ? path.slice(folder.length).split(sep)[0] : undefined);
const isPure = (path) => tables.some(({ folder, parts }) => parts.get(partIn(folder, path))?.touches === 'nothing');

test('the page has the tables that this test reads', () => {
  assert.deepEqual(tables.map(({ title }) => title).sort(), ['engine/', 'hosts/', 'lib/', 'proxy/']);
});

test('the search for cycles finds one', () => {
  assert.equal(findCycle(['ab', 'bc', 'ac', 'cd', 'db']), 'b -> c -> d -> b');
  assert.equal(findCycle(['ab', 'bc', 'ac']), undefined);
});

test('the files of lib/ form no cycle', () => {
  assert.equal(findCycle(imports), undefined);
});

for (const { folder, title, parts } of tables) {
  const isInside = (path) => path.startsWith(folder);
  const partOf = (path) => partIn(folder, path);
  const inside = files.filter(({ path }) => isInside(path));
  const crossing = imports.filter(([from, to]) => isInside(from) && isInside(to) && partOf(from) !== partOf(to));

  test(`${title} has the parts that the page lists`, () => {
    assert.deepEqual([...parts.keys()].sort(), [...new Set(inside.map(({ path }) => partOf(path)))].sort());
  });

  test(`a part of ${title} imports only those that the page allows it`, () => {
    const isAllowed = ([from, to]) => {
      const { allowed, importsAny } = parts.get(partOf(from));
      return importsAny ? parts.has(partOf(to)) : [...allowed, ...ALWAYS_ALLOWED].includes(partOf(to));
    };
    assert.deepEqual(
      crossing.filter((pair) => !isAllowed(pair)),
      [],
    );
  });

  test(`the parts of ${title} form no cycle`, () => {
    assert.equal(findCycle(crossing.map((pair) => pair.map(partOf))), undefined);
  });

  if (folder !== '') {
    test(`a pure part of ${title} imports only what is pure`, () => {
      const fromPure = imports.filter(([from]) => isInside(from) && isPure(from));
      assert.deepEqual(
        fromPure.filter(([, to]) => !isPure(to)),
        [],
      );
    });
  }

  test(`a pure part of ${title} uses no Node module, process, clock, randomness or locale`, () => {
    const impure = inside.filter(({ path, code }) => isPure(path) && IMPURE.test(code)).map(({ path }) => path);
    assert.deepEqual(impure, []);
  });
}
