// A kept line comes with what names its unit, and whatever fits covers the whole.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, assertLacks, keptLinesOf, shorten, textOf, times, word } from '../../support/shorten.ts';

/** Shortens a listing, and checks that every printed line is the input's own. */
function cut(lines, options) {
  const input = textOf(lines);
  const { text, family } = shorten(input, options);
  assert.equal(family, 'listing');
  keptLinesOf(text, input.slice(0, -1).split('\n'));
  return text;
}

const sentence = (seed) => `It is said of the ${word(seed)} that the ${times(9, (at) => word(seed + at)).join(' ')}.`;

test('a search shows every match before any context', () => {
  const groups = times(60, (at) => {
    const [file, line] = [`src/${word(at % 6)}.py`, 10 * at + 5];
    const context = (offset) => `${file}-${line + offset}-    ${word(at + offset + 9)} = load(${word(at)})`;
    return [context(-2), context(-1), `${file}:${line}:    retry(${word(at)})`, context(1), context(2), '--'];
  });
  const text = cut(groups, { budgetChars: 4000, command: 'grep -rn -C2 retry src' });
  assertHolds(text, ...groups.map((group) => group[2]));
});

for (const revision of ['', 'v2.1.0:', 'origin/main:']) {
  test(`a search names every file, with a count of the matches left out (${revision || 'no revision'})`, () => {
    const hits = (file, count) => times(count, (at) => `${revision}${file}:${at + 1}:  use(${word(at)}, flag)`);
    const text = cut([hits('api/all.go', 900), hits('Makefile', 1), hits('web/app.ts', 400)], { budgetChars: 700 });
    assertHolds(text, `${revision}api/all.go:1:`, `${revision}Makefile:1:`, `${revision}web/app.ts:1:`);
    const counts = [...text.matchAll(/^\[lines (\d+)-(\d+): (\d+) more matches\]$/gm)];
    assert.deepEqual(
      counts.map(([, , to]) => Number(to)),
      [900, 1301],
    );
    for (const [, from, to, count] of counts) assert.equal(Number(count), to - from + 1);
  });
}

test('a hit that does not name its file comes with the line that does', () => {
  const files = times(40, (at) => [
    `lib/${word(at)}.rs`,
    times(30, (line) => `${line + 1}:    spawn(${word(line)});`),
    '',
  ]);
  const text = cut(files, { budgetChars: 3500, command: 'rg --heading -n spawn' });
  assertHolds(text, ...times(40, (at) => `lib/${word(at)}.rs\n1:`));
});

test('a long match is folded around what was searched for, and keeps its place', () => {
  const hits = times(80, (at) => `docs/${word(at)}.md:${at + 1}:${sentence(at).repeat(4)} the needle ${sentence(at)}`);
  const text = cut(hits, { budgetChars: 12_000, command: 'rg -n needle docs' });
  assertHolds(text, ...times(80, (at) => `docs/${word(at)}.md:${at + 1}:`));
  assert.equal(text.match(/the needle/g).length, 80);
});

test("the project's files come before its dependencies, which get a count", () => {
  const vendored = times(2000, (at) => `./vendor/github.com/${word(at % 50)}/${word(at)}.go`);
  const own = times(40, (at) => `./${['cmd', 'internal/store', 'web'][at % 3]}/${word(at)}.go`);
  const text = cut([own.slice(0, 10), vendored, own.slice(10)], { command: 'find . -name "*.go"' });
  assertHolds(text, ...own, '[lines 11-2010: 2000 paths in vendor]');
});

test('dependencies are shown where nothing else was listed', () => {
  const paths = times(2000, (at) => `/app/node_modules/${word(at % 20)}/lib/${word(at)}.js`);
  assertHolds(cut(paths, { budgetChars: 2000 }), ...paths.slice(0, 20));
});

test('a bare name never stands without its folder, in ls -R or in a tree', () => {
  const names = (folder) => times(200, (at) => `${word(folder)}_${word(at)}.py`);
  const listed = cut(
    times(12, (at) => [`./pkg/${word(at)}:`, names(at), '']),
    { budgetChars: 1500 },
  );
  assertHolds(listed, ...times(12, (at) => `./pkg/${word(at)}:\n${names(at)[0]}`));

  const tree = ['.', times(12, (at) => [`├── ${word(at)}`, names(at).map((name) => `│   ├── ${name}`)])];
  const drawn = cut(tree, { budgetChars: 1500, command: 'tree' });
  assertHolds(drawn, ...times(12, (at) => `├── ${word(at)}\n│   ├── ${names(at)[0]}`));
});

const pod = (at, reason) => [
  '- apiVersion: v1',
  '  kind: Pod',
  '  metadata:',
  '    annotations:',
  `      checksum: ${at}f3a`,
  '    labels:',
  '      name: shop',
  `    name: api-${word(at)}`,
  '  spec:',
  times(12, (n) => `    ${word(n)}: ${n}`),
  '  status:',
  '    containerStatuses:',
  '    - image: shop:1',
  '      name: app',
  '      state:',
  reason ? ['        waiting:', `          reason: ${reason}`] : ['        running:', '          startedAt: today'],
];

for (const [size, count] of [
  ['a short', 40],
  ['a very long', 3000],
]) {
  test(`in ${size} YAML list, a failed field comes under its own record's name`, () => {
    const failed = count - 9;
    const pods = times(count, (at) => pod(at % 1728, at === failed ? 'ImagePullBackOff' : undefined));
    const text = cut(['apiVersion: v1', 'items:', pods, 'kind: List'], { budgetChars: 1200 });
    const above = text.slice(0, text.indexOf('ImagePullBackOff'));
    assert.equal(above.match(/name: api-\w+/g).at(-1), `name: api-${word(failed % 1728)}`);
    assertHolds(text, 'name: app', 'waiting:');
  });
}

test('records that are blocks of fields each keep their name, and an odd one its odd field', () => {
  const node = (at) => [
    `Name:               node-${word(at)}`,
    'Roles:              worker',
    `Unschedulable:      ${at === 13}`,
    'Capacity:',
    times(25, (n) => `  ${word(n)}:  ${n}`),
    '',
  ];
  const text = cut(times(20, node), { budgetChars: 1600, command: 'kubectl describe nodes' });
  assertHolds(text, ...times(20, (at) => `node-${word(at)}`));
  assert.match(text, new RegExp(`node-${word(13)}\\n(?:(?!Name).*\\n)*Unschedulable: +true`));
});

test('a history shows its newest commits, each with its subject', () => {
  const commit = (at) => [
    `commit ${String(at).padStart(40, 'a')}`,
    `Author: ${word(at % 3)} <a@example.com>`,
    `Date:   Mon Mar ${1 + (at % 28)} 2026`,
    '',
    `    Fix the error in ${word(at)} ${word(at + 70)}`,
    '',
  ];
  const text = cut(times(400, commit), { budgetChars: 2000, command: 'git log' });
  assertHolds(text, commit(0).join('\n'), ...times(8, (at) => commit(at)[4]));
  assert.equal(text.match(/^commit /gm).length, text.match(/^ {4}Fix/gm).length);
  assert.match(text, /^\[lines \d+-\d+: \d+ records\]$/m);
});

test("an XML record's error comes with its name, also where the document is one line", () => {
  const testcase = (at) =>
    at === 333
      ? `<testcase name="${word(at)}"><error message="no fixture">setup broke</error></testcase>`
      : `<testcase name="${word(at)}" time="0.${at}"/>`;
  const tags = ['<?xml version="1.0"?>', '<testsuite errors="1">', times(600, testcase), '</testsuite>'].flat();
  for (const lines of [tags, [tags.join('')]]) assertHolds(cut(lines, { budgetChars: 700 }), testcase(333));
});

test('in a document of one line, the text between two carriage returns is shown or counted in a marker', () => {
  const step = (at) => `<step n="${at}">copying ${at} of 300\rcopied</step>`;
  assertHolds(cut([`<?xml version="1.0"?><all>${times(300, step).join('')}</all>`], { budgetChars: 700 }), step(0));
});

test('a web page loses its scripts, styles and navigation first', () => {
  const page = [
    '<!DOCTYPE html><html><head><title>The guide</title>',
    `<style>${'.a>.b{color:red}'.repeat(200)}</style><script>${'if(a<b){track("<p>")};'.repeat(300)}</script></head><body>`,
    `<nav><ul>${times(80, (at) => `<li><a href="/${at}">Menu ${word(at)}</a></li>`).join('')}</ul></nav>`,
    times(8, (at) => [`<h2>On ${word(at)}</h2>`, times(12, (n) => `<p>${sentence(12 * at + n)}</p>`)]),
    '</body></html>',
  ].flat(9);
  for (const lines of [page, [page.join('')]]) {
    const text = cut(lines, { budgetChars: 3000 });
    assertHolds(text, 'The guide', ...times(8, (at) => [`<h2>On ${word(at)}</h2>`, sentence(12 * at)]).flat());
    assertLacks(text, 'color:red', 'track(', 'Menu');
  }
});

test('a comment in quoted code is no heading, and a row of a quoted table keeps its header', () => {
  const section = (at) => [
    `## On ${word(at)}`,
    '',
    times(10, (n) => [sentence(at + n), '']),
    '```sh',
    '# not a heading',
    '```',
    '',
  ];
  const table = ['## Limits', '', '| Name | Most |', '|---|---|', times(40, (at) => `| ${word(at)} | ${at} |`)];
  const text = cut([times(10, section), table], { budgetChars: 1500, keep: [`^\\| ${word(30)} `] });
  assertHolds(text, ...times(10, (at) => `## On ${word(at)}`), '## Limits', '| Name | Most |', `| ${word(30)} | 30 |`);
  assertLacks(text, 'not a heading');
});

test('a help page names every option before it explains any', () => {
  const option = (at) => [`  --${word(at)} VALUE`, times(4, (n) => `        Fails with an error. ${sentence(at + n)}`)];
  const text = cut(['Usage: tool [options]', '', 'Options:', times(60, option)], { budgetChars: 3000 });
  assertHolds(text, ...times(60, (at) => `--${word(at)} VALUE`));
});

test('a table keeps every column, also beside a time with seven decimals', () => {
  const time = (at) => `2026-03-03T08:${10 + (at % 50)}:38.573353${at % 10}Z`;
  for (const row of [
    (at) => `${word(at)}\tbot\t${time(at)}\tok`,
    (at) => `${word(at)}\tbot\t${time(at)}`,
    (at) => `${time(at)} ${word(at)} ok`,
  ]) {
    assertHolds(cut(times(900, row)), `\n${row(0)}\n`);
  }
});

test('commits whose messages are prose are still cut by commit, each with its subject', () => {
  const commit = (at) => [
    `commit ${String(1000 + at).repeat(10)}`,
    'Author: A Maintainer <maintainer@example.test>',
    'Date:   Mon Mar 2 10:00:00 2026 +0000',
    '',
    `    Mend the ${word(at)}`,
    '',
    `    The ${word(at)} stopped when the ${word(at + 7)} was empty, and now it goes on to the end.`,
    '',
  ];
  const { text } = shorten(textOf(times(90, commit)), { command: 'git log', exitCode: 0, budgetChars: 1500 });
  const count = (pattern) => text.match(pattern).length;
  assert.ok(count(/^commit /gm) > 8, text);
  assert.equal(count(/Mend the/g), count(/^commit /gm), text);
});

test('a time with seven decimals in the third column of a table is data', () => {
  const rows = times(400, (at) => `${word(at)}\tuser${at}\t2026-03-01T10:00:00.9365444Z done ${at}`);
  assertHolds(shorten(textOf('NAME\tOWNER\tMODIFIED', rows)).text, rows[0]);
});
