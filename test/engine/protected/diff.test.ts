import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isMostlyDiff, isMostlyJsonPatches } from '../../../lib/engine/classify/diff.ts';
import { trc } from '../../support/cli.ts';

const many = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');
const hunks = many(40, (at) => `@@ -${at}1,3 +${at}1,3 @@ run()\n before\n-throw Error(${at})\n+return ${at}\n`);
const git = `diff --git a/a.ts b/a.ts\nindex 322da19..98a5c79 100644\n--- a/a.ts\n+++ b/a.ts\n${hunks}`;
const hash = 'ab'.repeat(20);
const log = many(400, (at) => `  test ${at} of the suite passed`);

const DIFFS = {
  git,
  unified: `--- a.ts\t2026-01-01\n+++ b.ts\t2026-01-02\n${hunks}`,
  combined: `diff --cc a.ts\n@@@ -1,40 -1,40 +1,60 @@@\n${many(20, (at) => `  same\n +ours ${at}\n+ theirs`)}`,
  context: `*** a\n--- b\n${many(9, () => '***************\n*** 1,2 ****\n  same\n! old\n--- 1,2 ----\n  same\n! new')}`,
  normal: many(20, (at) => `${at}c${at}\n< old\n---\n> new`),
  coloured: git.replace(/^.+$/gm, '\x1b[32m$&\x1b[m'),
  crlf: git.replaceAll('\n', '\r\n'),
  'git log -p': many(3, () => `commit ${hash}\nAuthor: A\n\n${many(200, () => '    A long message.')}\n${git}`),
  'format-patch': `From ${hash} Mon Sep 17 00:00:00 2001\nSubject: x\n\n${many(400, () => 'Why it is so.')}---\n${git}`,
  binary: `diff --git a/a.png b/a.png\nGIT binary patch\nliteral 900\n${many(30, () => `z${'c$@(O'.repeat(13)}`)}`,
  renames: many(9, (at) => `diff --git a/${at} b/n${at}\nsimilarity index 100%\nrename from ${at}\nrename to n${at}`),
  envelope: `*** Begin Patch\n*** Update File: a.ts\n${many(20, () => '@@\n same\n-old\n+new')}*** End Patch\n`,
};
for (const [name, text] of Object.entries(DIFFS)) test(`${name} is a diff`, () => assert.ok(isMostlyDiff(text)));

const OTHERS = {
  'a log around a diff': log + git + log,
  'an indented log after a diff': git + log,
  'indented assertion diffs': hunks.replace(/^/gm, '    '),
  'git log': many(50, () => `commit ${hash}\nAuthor: A\n\n    Mention @@ -1 +1 @@\n`),
  'a list with dashes': `--- notes\n${many(50, (at) => `- item ${at}\n+ more`)}`,
  'a banner over an indented log': `--- start\n***************\n${log}`,
  'empty text': '',
};
for (const [name, text] of Object.entries(OTHERS)) test(`${name} is no diff`, () => assert.ok(!isMostlyDiff(text)));

test('a patch and a chained file read come back byte for byte, over budget', () => {
  const patch = DIFFS.crlf;
  const compress = (input, ...hints) => trc(['compress', '--budget-chars', '300', ...hints], { input }).stdout;
  assert.equal(compress(patch), patch);
  assert.equal(compress(log, '--command', "cd app && wc -l a.ts && sed -n '1,400p' a.ts"), log);
  assert.ok(compress(log, '--command', 'cat build.log').length <= 300);
});

test('a patch to a file that holds redraws and colour codes is a diff', () => {
  assert.ok(isMostlyDiff(`--- a/a\n+++ b/a\n@@ -0,0 +1,9 @@\n${'+10%\r\x1b[32mdone\n'.repeat(9)}`));
});

test('a range-diff is a diff, unless it only lists the commits', () => {
  const pairs = ' 1:  cdb9c73 =  1:  ee9854f Add a\n -:  ------- >  2:  0a1b2c3 Add b\n';
  assert.ok(isMostlyDiff(`${pairs} 2:  1db9c73 !  3:  2e9854f Add c\n    @@ c.py (new)\n    -+a = 1\n    ++a = 2\n`));
  assert.ok(!isMostlyDiff(pairs));
});

test('JSON is protected when most of it is patches, which the hunks that comments quote are not', () => {
  const hunk = `@@ -1,9 +1,9 @@\n${'+say("hi")\n'.repeat(9)}`;
  for (const patch of [hunk, `diff --git a/x b/x\n${hunk}`, `--- a/x\n+++ b/x\n${hunk}`]) {
    assert.ok(isMostlyJsonPatches(JSON.stringify([{ filename: 'x', patch }], null, 2)), patch);
  }
  assert.ok(isMostlyJsonPatches(JSON.stringify({ diff: hunk }).slice(0, -20)));
  assert.ok(!isMostlyJsonPatches(JSON.stringify([{ patch: hunk, body: 'words '.repeat(50) }])));
  assert.ok(!isMostlyJsonPatches(JSON.stringify([{ diff_hunk: hunk, body: 'Why?' }])));
});
