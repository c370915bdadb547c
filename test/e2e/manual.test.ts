import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root, scratch, trc } from '../support/cli.ts';

const read = (page) => readFileSync(join(root, page), 'utf8');
const pages = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

test("each of the README's commands prints what the README shows", () => {
  const sessions = [...read('README.md').matchAll(/^```console\n(.*?)^```/gms)].map(([, session]) => session);
  const calls = sessions.flatMap((session) => session.split(/^\$ /m).slice(1));
  assert.equal(calls.length, 4);
  const home = scratch();
  // The README's `npm test` is that of the project whose output is the example.
  writeFileSync(join(home, 'npm'), '#!/bin/sh\ncat examples/failing-tests.log\nexit 1\n', { mode: 0o755 });
  const env = { PATH: `${home}:${process.env.PATH}` };
  for (const call of calls) {
    const [, program, args, shown] = /^(trc|node) (.*?)\n(.*)$/s.exec(call);
    const options = { home, env, cwd: root, encoding: 'utf8' };
    const { stdout } = program === 'trc' ? trc(args.split(' '), options) : spawnSync(process.execPath, [args], options);
    assert.equal(stdout, shown);
  }
});

test('the README lists every page', () => {
  assert.deepEqual(
    pages.filter((page) => !read('README.md').includes(`(${page})`)),
    [],
  );
});

test('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = ['README.md', 'CHANGELOG.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
});
