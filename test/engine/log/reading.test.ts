// The rules for reading, each with its whole output in test/fixtures/reading. A new model may change those:
// `WRITE_GOLDEN=1 npm test -- reading` writes them again, to be read in the diff. The assertions must hold regardless.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertHolds, assertLacks, chatter, passes, shorten, textOf, times, word } from '../../support/shorten.ts';

function golden(name, lines, options) {
  const { text } = shorten(textOf(lines), { exitCode: 1, ...options });
  const file = new URL(`../../fixtures/reading/${name}.txt`, import.meta.url);
  if (process.env.WRITE_GOLDEN) writeFileSync(file, text);
  assert.equal(text, readFileSync(file, 'utf8'));
  return text;
}

const countOf = (text, pattern) => text.match(pattern)?.length ?? 0;
const jestFailure = (at) => [
  `  ● cart › ${word(at)} is rounded`,
  '',
  '    expect(received).toBe(expected)',
  '',
  `    Expected: "${word(at + 50)}"`,
  `    Received: "${word(at + 90)}"`,
  '',
  `      at Object.<anonymous> (src/cart.test.ts:${10 + 7 * at}:21)`,
  '',
];
const jestRun = (count) => [
  times(200, (at) => `PASS src/${word(at)}.test.ts`),
  'FAIL src/cart.test.ts',
  times(count, jestFailure),
  `Tests:       ${count} failed, 900 passed, ${900 + count} total`,
];

test('ten failures come whole, and then every other failed test is named once', () => {
  const text = golden('names', jestRun(30), { budgetChars: 3600 });
  assert.ok(countOf(text, /Received: /g) >= 10);
  for (let at = 0; at < 30; at += 1) assert.equal(countOf(text, new RegExp(`› ${word(at)} `, 'g')), 1);
  assert.doesNotMatch(text, /more failure/);
});

test('the header counts the failures that are not even named', () => {
  const text = golden('counted', jestRun(60), { budgetChars: 1200 });
  assert.equal(countOf(text, /●/g) + Number(/(\d+) more failures/.exec(text)[1]), 60);
  assert.ok(countOf(text, /Received: /g) >= 2);
});

test('--error-lines limits the whole failures, and not the names', () => {
  const text = golden('error-lines', jestRun(12), { budgetChars: 3000, errorLines: 2 });
  assert.equal(countOf(text, /Received: /g), 2);
  assert.equal(countOf(text, /●/g), 12);
});

test('every lint rule is shown with its count and a first place', () => {
  const finding = (at) => {
    const [severity, message, rule] =
      at === 77
        ? ['error', "Expected '===' and instead saw '=='", 'eqeqeq']
        : at % 10 === 0
          ? ['error', `'${word(at)}' is not defined`, 'no-undef']
          : ['error', `'${word(at)}' is assigned a value but never used`, 'no-unused-vars'];
    return `  ${at + 1}:5  ${severity}  ${message}  ${rule}`;
  };
  const files = times(20, (file) => [`/app/src/${word(file)}.js`, times(6, (at) => finding(6 * file + at)), '']);
  const text = golden('lint-rules', [files, '✖ 120 problems (120 errors, 0 warnings)'], { budgetChars: 900 });
  assert.match(text, /\[×107 [^\]]+\] .*no-unused-vars/);
  assert.match(text, /\[×12 [^\]]+\] .*no-undef/);
  assertHolds(text, 'eqeqeq', `${word(12)}.js`);
});

test('a heading comes with its message', () => {
  const tasks = times(300, (at) => `> Task :${word(at)}:compileJava UP-TO-DATE`);
  const report = [
    'FAILURE: Build failed with an exception.',
    '',
    '* What went wrong:',
    "A problem occurred evaluating project ':shop'.",
    "> Plugin with id 'com.shop.lint' not found.",
    '',
    '* Try:',
    '> Run with --stacktrace option to get the stack trace.',
    '> Run with --info or --debug option to get more log output.',
    '',
    'BUILD FAILED in 4s',
  ];
  const text = golden('heading', [tasks, '', report], { budgetChars: 500 });
  assertHolds(text, "* What went wrong:\nA problem occurred evaluating project ':shop'.\n> Plugin with id");
});

test("a message stands under its own test's name, and what was expected comes with what came, at any budget", () => {
  golden('pairs', jestRun(4), { budgetChars: 600 });
  for (let budgetChars = 300; budgetChars < 1500; budgetChars += 53) {
    const { text } = shorten(textOf(jestRun(8)), { exitCode: 1, budgetChars });
    for (const report of text.split('●').slice(1)) {
      const at = times(8, word).findIndex((name) => report.startsWith(` cart › ${name} `));
      const values = report.match(/(?<=(?:Expected|Received): ")\w+/g) ?? [word(at + 50), word(at + 90)];
      assert.deepEqual(values, [word(at + 50), word(at + 90)], text);
    }
  }
});

test('in a long diff the one different change comes before the tenth like it', () => {
  const change = (at) =>
    at === 31
      ? ['-     "currency": "EUR",', '+     "currency": undefined,']
      : [`-     "total": ${100 + at},`, `+     "total": ${101 + at},`];
  const diff = times(50, (at) => ['    Object {', `      "id": ${at},`, change(at), '    },']).flat(2);
  const report = ['  ● cart › lists the orders', '', '    expect(received).toEqual(expected)', ''];
  const legend = ['    - Expected  - 50', '    + Received  + 50', ''];
  const lines = [passes(100), report, legend, diff.map((line) => `    ${line}`), '', 'Tests: 1 failed, 100 passed'];
  assertHolds(golden('odd-change', lines, { budgetChars: 700 }), '"currency": "EUR"', '"currency": undefined');
});

test('lines of interleaved streams are read by their prefix', () => {
  const web = [
    ' FAIL  src/cart.test.ts > adds tax',
    'AssertionError: expected 107 to be 119',
    ' ❯ src/cart.test.ts:14:22',
  ];
  const other = (at) => `api:build: compiled src/${word(at)}.ts`;
  const mixed = web.flatMap((line, at) => [`web:test: ${line}`, other(2 * at), other(2 * at + 1)]);
  const start = times(150, (at) => [`web:test:  ✓ src/${word(at)}.test.ts (3 tests)`, other(at + 9)]);
  const text = golden('streams', [start, mixed, times(150, (at) => other(at + 200))], { budgetChars: 500 });
  assertHolds(text, ...web);
});

test('an ignored failure and one that only follows rank below the cause', () => {
  const lines = [
    'rm: cannot remove build/old.o: No such file or directory',
    'make: [Makefile:4: clean] Error 1 (ignored)',
    times(200, (at) => `cc -O2 -c src/${word(at)}.c -o build/${word(at)}.o`),
    "src/cart.c:41:12: error: 'total' undeclared (first use in this function)",
    times(5, (at) => `make[${5 - at}]: *** [Makefile:${20 + at}: ${word(at)}] Error 2`),
  ];
  const text = golden('follow-on', lines, { budgetChars: 260 });
  assertHolds(text, "'total' undeclared");
  assertLacks(text, 'ignored');
  assert.doesNotMatch(text, /more failure/);
});

test('a fold keeps the message, and drops the boilerplate before it', () => {
  const goal = `org.apache.maven.plugins:maven-enforcer-plugin:3.4.1:enforce (${times(30, word).join('-')})`;
  const line = `[ERROR] Failed to execute goal ${goal} on project shop: Detected JDK version 11.0.2 is not in the allowed range [17,). -> [Help 1]`;
  const text = golden('fold', [chatter(300).map((step) => `[INFO] ${step}`), line], { budgetChars: 500 });
  assertHolds(text, 'Detected JDK version 11.0.2 is not in the allowed range');
});

test('a count compares whole lines, and a failure that is printed twice is one', () => {
  const start = 'the nightly job that checks each of the stored orders against the ledger of the shop ended as';
  const jobs = times(200, (at) => `${start} ${at === 120 ? 'FAIL' : 'PASS'}`);
  const text = golden(
    'counts',
    [jobs, 'error: ledger is locked', chatter(50), 'error: ledger is locked', chatter(50)],
    {
      budgetChars: 700,
    },
  );
  assertHolds(text, `\n${start} FAIL\n`, '[×2] error: ledger is locked');
  assert.doesNotMatch(text, /×200|more failure/);
});

const APART = {
  'masked-word': (at, isOdd) => `event=build_${isOdd ? 'failed' : 'ok'} id=${at} took=${at % 90}ms`,
  'masked-level': (at, isOdd) =>
    `${isOdd ? 'E' : 'I'}0102 15:04:05.${100_000 + at}    1 sync.go:88] synced volume ${at}`,
  'masked-status': (at, isOdd) =>
    `10.0.0.${at % 200} - - "GET /orders/${at} HTTP/1.1" ${isOdd ? 403 : 200} ${900 + at}`,
};
for (const [name, lineOf] of Object.entries(APART)) {
  test(`one failure among 600 lines like it is kept: ${name}`, () => {
    const lines = times(601, (at) => lineOf(at, at === 333));
    assertHolds(golden(name, lines, { budgetChars: 600, exitCode: undefined }), lines[333]);
  });
}

test("a passing run's report is its result", () => {
  const results = times(
    72,
    (at) => `Benchmark${word(at)}-8   \t ${1000 + 37 * at}\t  ${90 + 13 * at}.5 ns/op\t  ${at} B/op`,
  );
  const running = times(400, (at) => [`=== RUN   Test${word(at)}`, `--- PASS: Test${word(at)} (0.00s)`]);
  const lines = [running, 'goos: linux', 'pkg: shop/cart', results, 'PASS', 'ok  \tshop/cart\t93.1s'];
  const text = golden('benchmarks', lines, { command: 'go test -v -bench .', exitCode: 0 });
  assertHolds(text, ...results);
  assert.ok(countOf(text, /--- PASS/g) <= 1);
});

test('a coverage table keeps its head, its total and its lowest rows', () => {
  const row = (name, share) =>
    ` ${name.padEnd(18)}| ${String(share).padStart(7)} | ${String(share).padStart(8)} | ${share < 100 ? '12-40' : ''}`;
  const rule = '-------------------|---------|----------|-------------------';
  const rows = times(90, (at) => row(`${word(at)}.ts`, at === 40 ? 12.5 : at === 71 ? 48.1 : 100));
  const table = [
    rule,
    'File               | % Stmts | % Branch | Uncovered Line #s',
    rule,
    row('All files', 97.4),
    rows,
    rule,
  ];
  const lines = [
    times(200, (at) => ` ✓ src/${word(at)}.test.ts (4 tests) 3ms`),
    '',
    '      Tests  800 passed (800)',
    '',
    table,
  ];
  const text = golden('coverage', lines, { command: 'vitest run --coverage', exitCode: 0, budgetChars: 800 });
  assertHolds(text, '% Stmts', 'All files', rows[40], rows[71], '800 passed');
});

test('with no stated budget, the report of a run that passed gets room of its own', () => {
  const results = times(
    90,
    (at) => `BenchmarkCodec${word(at)}/size=65536-8   \t ${1000 + at}\t  ${90 + 13 * at}.5 ns/op\t  ${at} B/op`,
  );
  const running = times(400, (at) => `--- PASS: Test${word(at)} (0.00s)`);
  const options = { command: 'go test -v -bench .', exitCode: 0 };
  assertHolds(shorten(textOf(running, results, 'ok  \tshop/cart\t93.1s'), options).text, ...results);

  const failure = ['--- FAIL: TestSum (0.00s)', '    sum_test.go:9: got 3, want 4', 'FAIL'];
  assert.ok(shorten(textOf(running, results, failure), { ...options, exitCode: 1 }).text.length <= 4000);
});

test('a row of whole numbers between bars is a row, and no quoted code', () => {
  const rows = times(12, (at) => `  ${word(at)}.ts    |  ${at % 2 ? '40' : '88.5'} |   ${at}.5 |   62.5 | 1-${at}`);
  const lines = [passes(300), '300 passed in 1.2s', '', 'File | % Stmts | % Branch | % Funcs | Lines', rows];
  assertHolds(shorten(textOf(lines), { command: 'vitest --coverage', exitCode: 0 }).text, ...rows);
});

test('the word that closes a run under its totals is kept', () => {
  const lines = [chatter(400), 'Ran 414 tests in 1.189s', '', 'OK (skipped=9)', times(9, () => 'Destroying database')];
  assertHolds(shorten(textOf(lines), { command: 'tests/runtests.py', exitCode: 0 }).text, 'OK (skipped=9)');
});

test('a run that never says how it went spends its budget on what it printed', () => {
  const statements = times(300, (at) => `${word(at)} ${word(7 * at)} from ${word(3 * at + 1)} where ${word(5 * at)}`);
  const { text } = shorten(textOf(statements), { command: 'python3 test_query.py', exitCode: 0 });
  assert.ok(text.length > 3500, text);
});

test('a diagnostic that a build tool prints again under another heading is one failure', () => {
  const errors = (lead) =>
    times(3, (at) => [
      `[ERROR] /app/src/Cart.java:[${5 + at},9] cannot find symbol`,
      `${lead}  symbol: method ${word(at)}()`,
    ]);
  const lines = [
    chatter(200).map((step) => `[INFO] ${step}`),
    '[ERROR] COMPILATION ERROR : ',
    errors(''),
    '[INFO] BUILD FAILURE',
    '[ERROR] Failed to execute goal compile on project shop: Compilation failure: Compilation failure: ',
    errors('[ERROR] '),
  ];
  const { text } = shorten(textOf(lines), { exitCode: 1, budgetChars: 750 });
  assertHolds(text, ...times(3, (at) => `method ${word(at)}()`));
  assert.doesNotMatch(text, /more failure/);
});

test('what a failed test printed after its announcement is its report, with both values however long', () => {
  const value = (label, mark) => ['', '', label, '----------', times(9, (at) => `<li>${mark}${word(at)}</li>`)];
  const report = [
    '    render_test.go:27: === case 4 ===',
    [value('Expected:', 'a'), value('Actual', 'b')].flat(2).map((line) => `        ${line}`),
  ];
  const passing = (from) =>
    times(100, (at) => [`=== RUN   Test${word(from + at)}`, `--- PASS: Test${word(from + at)} (0.00s)`]);
  const lines = [passing(0), '=== RUN   TestLists', report, '--- FAIL: TestLists (0.01s)', passing(100), 'FAIL'];
  const text = golden('announced', lines, { budgetChars: 450 });
  assertHolds(text, 'RUN   TestLists', 'render_test.go:27', `<li>a${word(0)}`, `<li>b${word(0)}`);
  assert.doesNotMatch(text, /more failure/);
});

test("a test's failing line is shown, and no stray line of its source", () => {
  const source = times(60, (at) => `        ${word(at)} = ${word(at + 1)}.${word(at + 2)}(${at})`);
  const report = [
    '____ test_ranking ____',
    '',
    source,
    '>       rank = next(order)',
    "E       TypeError: 'NoneType' is no iterator",
    '',
    'tests/test_rank.py:71: TypeError',
  ];
  const { text, kept } = shorten(textOf(passes(200), '==== FAILURES ====', report, '1 failed, 200 passed in 1.0s'), {
    budgetChars: 700,
  });
  assertHolds(text, '>       rank = next(order)');
  const shown = source.map((_, at) => kept.some(({ from, to }) => from <= 204 + at && 204 + at <= to));
  assert.ok(!/false,true.*false/.test(shown.join()), text);
});

test('the room in a traceback goes to the quoted code, and not to its docstring', () => {
  const code = times(8, (at) => `        ${word(at)} = ${word(at + 1)}.${word(at + 2)}(${at})`);
  const report = [
    ['____ test_ranking ____', '', '    def rank(graph):', '        r"""Ranks the nodes.', '    '],
    times(40, (at) => `        Described: ${word(at + 20)} of ${word(at + 70)} ${word(at + 120)}.`),
    ['        """', '        query = """', '            select rank from nodes', '        """', code],
    ['>       return next(order)', "E       TypeError: 'NoneType' is no iterator", '', 'src/rank.py:71: TypeError'],
  ];
  const lines = [passes(200), '==== FAILURES ====', report, '1 failed, 200 passed in 1.0s'];
  const text = golden('docstring', lines, { budgetChars: 2000 });
  assertHolds(text, 'select rank from nodes', ...code);
  assertLacks(text, 'Described: ');
});

test('a test with many failed checks does not keep the other tests from being named', () => {
  const check = (at) => [
    `    render_test.go:27: case ${at}`,
    `        expected: "<p>${word(at)}</p>"`,
    `        got: "${word(at)}"`,
  ];
  const lines = times(9, (test) => [`--- FAIL: Test${word(test)} (0.01s)`, times(30, (at) => check(30 * test + at))]);
  const { text } = shorten(textOf(lines, 'FAIL'), { exitCode: 1, budgetChars: 1500 });
  assertHolds(text, ...times(9, (test) => `--- FAIL: Test${word(test)} `));
});

test('a test that is listed behind any mark of failure, and reported later, counts once', () => {
  for (const mark of ['×', '✕', '✗']) {
    const report = (name) => [
      ` FAIL  cart.spec.js > ${name}`,
      `AssertionError: expected '${name}' to be ''`,
      ' ❯ cart.spec.js:2:52',
      '',
    ];
    const lines = [
      passes(200),
      `   ${mark} totals 12ms`,
      `   ${mark} rounds 2ms`,
      '',
      report('totals'),
      report('rounds'),
    ];
    assert.match(shorten(textOf(lines), { budgetChars: 100 }).text, / 2 more failures/);
  }
});

test('an announced test is named by its outcome, and the lines that sum up a package are no failures', () => {
  const failed = (at) => [
    `=== RUN   TestSum/case_${at}`,
    '    sum_test.go:44: got 1, want 2',
    `--- FAIL: TestSum/case_${at} (0.00s)`,
  ];
  const lines = [times(24, failed), passes(100), 'FAIL', 'FAIL\texample.com/shop\t0.2s', 'FAIL'];
  const { text } = shorten(textOf(lines), { exitCode: 1, budgetChars: 700 });
  assert.equal(countOf(text, /--- FAIL/g) + Number(/(\d+) more failures/.exec(text)[1]), 24, text);
  assert.ok(countOf(text, /=== RUN/g) < countOf(text, /--- FAIL/g));
});

test("a lint rule's count is of the whole rule, though each of its messages comes many times", () => {
  const findings = times(8, (at) => `  ${at + 1}:5  error  '${word(at)}' is defined but never used  no-unused-vars`);
  const { text } = shorten(textOf(times(25, (file) => [`/app/${word(file)}.js`, findings, ''])), { exitCode: 1 });
  assert.match(text, /\[×200 [^\]]+\] .*no-unused-vars/);
});

test('spare room does not go to progress, in lower case either', () => {
  const lines = [
    "src/a.ts(7,5): error TS2339: Property 'id' does not exist.",
    times(200, (at) => `compiling ${word(at)} ${word(3 * at)}`),
  ];
  assert.ok(shorten(textOf(lines), { exitCode: 2 }).text.length < 600);
});

test('the head of a diff names no failure, and a numbered line names the paragraph that it opens', () => {
  const failure = (at) => [
    `${at + 1}) CartTest::test_${word(at)}`,
    at % 2 ? [`the ${word(at + 20)} of a cart is rounded`] : [],
    'Failed asserting that two strings are identical.',
    ['--- Expected', '+++ Actual', '@@ @@', `-'${word(at + 50)}'`, `+'${word(at + 90)}'`, ''],
    [`/app/tests/CartTest.php:${10 + 7 * at}`, ''],
  ];
  const downloads = times(60, (at) => `Get:${at + 1} http://mirror.example/debian stable/main ${word(at)} [70 kB]`);
  const totals = ['FAILURES!', 'Tests: 90, Assertions: 140, Failures: 14.'];
  const lines = [downloads, 'There were 14 failures:', '', times(14, failure), totals];
  const text = golden('diff-heads', lines, { budgetChars: 1500 });
  for (let at = 0; at < 14; at += 1) assertHolds(text, `${at + 1}) CartTest::test_${word(at)}`);
  assertHolds(text, `-'${word(50)}'`, `+'${word(90)}'`);
  assert.doesNotMatch(text, /more failure/);

  const tight = shorten(textOf(lines), { exitCode: 1, budgetChars: 600 }).text;
  assert.equal(countOf(tight, /\) CartTest::/g) + Number(/(\d+) more failures/.exec(tight)[1]), 14);
});

test('a bare number over the lines of a suite and a test is named by all of them', () => {
  const failure = (at) => [
    [`  ${at + 1}) `, '       ', '         cart totals', `           rounds ${word(at)}:`],
    ['     AssertionError: expected 1 to equal 2', `      at Context.<anonymous> (test/cart.js:${10 + 7 * at}:20)`, ''],
  ];
  const text = golden('bare-numbers', [chatter(200), '  12 failing', '', times(12, failure)], { budgetChars: 1800 });
  for (let at = 0; at < 12; at += 1) assertHolds(text, `rounds ${word(at)}:`);
});

test("the arrow before an image's layer is no cause of a failure", () => {
  const step = (at) => [
    `Step ${at + 1}/40 : COPY ${word(at)} /app`,
    ` ---> Running in ${word(at)}`,
    ` ---> a4cc9${at}`,
  ];
  const { text } = shorten(textOf(times(40, step), jestRun(1)), { exitCode: 1, budgetChars: 600 });
  assertHolds(text, `Received: "${word(90)}"`);
  assert.doesNotMatch(text, /more failure/);
});
