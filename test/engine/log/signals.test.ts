import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHolds, assertLacks, chatter, passes, shorten, textOf, times, word } from '../../support/shorten.ts';

/** The lines, buried in the middle of a run that failed. */
const buried = (lines, options = {}) =>
  shorten(textOf(chatter(300), lines, chatter(300, 300)), { exitCode: 1, budgetChars: 1000, ...options }).text;
const library = (count, frame) => times(count, (at) => frame(word(at), at + 1));

const TRACES = {
  Python: {
    lines: [
      'Traceback (most recent call last):',
      '  File "/srv/app/main.py", line 4, in <module>',
      '    run()',
      library(20, (name, at) => [
        `  File "/usr/lib/python3.11/${name}.py", line ${at}, in ${name}`,
        '    return on_error(errors)',
      ]),
      '  File "/srv/app/store.py", line 31, in load',
      '    return rows[key]',
      "KeyError: 'eu-west'",
      '',
      'The above exception was the direct cause of the following exception:',
      '',
      'Traceback (most recent call last):',
      '  File "/srv/app/main.py", line 6, in <module>',
      'RuntimeError: import aborted',
    ],
    facts: ['store.py", line 31', 'return rows[key]', "KeyError: 'eu-west'", 'RuntimeError: import aborted'],
  },
  Node: {
    lines: [
      "TypeError: Cannot read properties of null (reading 'id')",
      library(20, (name, at) => `    at ${name} (/srv/node_modules/orm/${name}.js:${at}:1)`),
      '    at loadUser (/srv/src/users.js:18:5)',
      '    at main (/srv/src/main.js:3:1)',
    ],
    facts: ["reading 'id'", 'src/users.js:18:5', 'src/main.js:3:1'],
  },
  Java: {
    lines: [
      'java.lang.IllegalStateException: Could not start',
      '\tat com.shop.App.main(App.java:9)',
      library(20, (name, at) => `\tat org.springframework.${name}.Bean.make(Bean.java:${at})`),
      'Caused by: com.shop.PoolException: no pool',
      library(20, (name, at) => `\tat java.base/java.util.${name}.get(Map.java:${at})`),
      'Caused by: java.lang.NumberFormatException: For input string: "30s"',
      '\tat java.base/java.lang.Integer.parseInt(Integer.java:668)',
      '\tat com.shop.PoolConfig.timeout(PoolConfig.java:5)',
    ],
    facts: ['Could not start', 'no pool', 'For input string: "30s"', 'PoolConfig.java:5'],
  },
  Go: {
    lines: [
      'panic: runtime error: index out of range [3] with length 3',
      '',
      'goroutine 1 [running]:',
      library(8, (name, at) => [`sort.${name}(0x1)`, `\t/usr/local/go/src/sort/${name}.go:${at} +0x1d`]),
      'main.pickZone(0x3)',
      '\t/srv/zones.go:41 +0x2a',
    ],
    facts: ['index out of range [3]', 'main.pickZone', '/srv/zones.go:41'],
  },
  Rust: {
    lines: [
      "thread 'main' panicked at src/rate.rs:63:5:",
      'attempt to divide by zero',
      'stack backtrace:',
      library(12, (name, at) => [
        `  ${at}: core::${name}::call`,
        `             at /rustc/59807616/library/core/src/${name}.rs:${at}:5`,
      ]),
      '  13: shop::bill',
      '             at ./src/bill.rs:12:9',
    ],
    facts: ['src/rate.rs:63:5', 'attempt to divide by zero', './src/bill.rs:12:9'],
  },
};

for (const [language, { lines, facts }] of Object.entries(TRACES)) {
  test(`a ${language} trace keeps its exception lines and the project's frames, and not the library's`, () => {
    const text = buried(lines);
    assertHolds(text, ...facts);
    assertLacks(text, word(5));
  });
}

test('values and the pointed source line come with a failure, however much else its report holds', () => {
  const report = [
    '  ● refund › rounds',
    '',
    '    expect(received).toBe(expected)',
    '',
    times(30, (at) => `    note about ${word(at)}`),
    '    Expected: 201',
    '    Received: 422',
    '',
    '    > 23 |   expect(status).toBe(201);',
    '         |                  ^',
    '      at test/refund.test.js:23:24',
  ];
  assertHolds(buried(report), 'refund › rounds', 'Expected: 201', 'Received: 422', '> 23 |', 'refund.test.js:23:24');
});

test('a message that ends in a colon brings its next line', () => {
  const report = [
    '  1) Roster picks a zone',
    '     Failure/Error: a[:country].upcase',
    '',
    '     NoMethodError:',
    '       upcase is no method of nil',
    times(9, (at) => `     # /gems/rspec/${word(at)}.rb:3:in \`run'`),
    "     # ./lib/pricing.rb:4:in `zone'",
  ];
  assertHolds(
    buried(report, { budgetChars: 330 }),
    'Roster picks a zone',
    'upcase is no method of nil',
    'pricing.rb:4',
  );
});

test("a failure inside a library's code brings the project's line that led there", () => {
  const lines = [
    'src/queue.cpp:11:12:   required from here',
    times(6, (at) => `/usr/include/c++/12/${word(at)}.h:1:1:   required from ${word(at)}`),
    '/usr/include/c++/12/ops.h:45:23: error: no match for operator<',
  ];
  assertHolds(buried(lines, { budgetChars: 260 }), 'no match for operator<', 'src/queue.cpp:11:12');
});

test('a diagnostic that quotes its code brings the place above it', () => {
  const lines = [
    '',
    'In scripts/sync.sh line 6:',
    'if [ "$1"="prod" ]; then',
    '         ^-- SC2077 (error): You need spaces.',
    '',
  ];
  assertHolds(buried(lines, { budgetChars: 260 }), 'scripts/sync.sh line 6', 'You need spaces');
});

test('an error far under its file brings that heading, and warnings do not push it out', () => {
  const warnings = (count) =>
    times(count, (at) => `  ${at + 1}:4  warning  '${word(at)}' is never used  no-unused-vars`);
  const files = times(12, (at) => [
    `/srv/src/${word(at)}.js`,
    warnings(300),
    at === 7 ? "  301:9  error  'rate' is not defined  no-undef" : [],
    '',
  ]);
  const { text } = shorten(textOf(files, '✖ 3601 problems (1 error, 3600 warnings)'), { budgetChars: 600 });
  assert.match(text, new RegExp(`/srv/src/${word(7)}\\.js\\n(?:\\[lines .*\\n|.* warning .*\\n)+  301:9  error`));
  assertHolds(text, '3601 problems');
  assert.ok(text.match(/is never used/g).length <= 2, text);
});

test('the line before a bare message is kept, as the command that caused it', () => {
  const trace = times(300, (at) => `+ convert ${word(at)}.json`);
  trace.splice(150, 0, 'Expecting a comma at column 7');
  assertHolds(shorten(textOf(trace), { exitCode: 1, budgetChars: 400 }).text, `${word(149)}.json\nExpecting a comma`);
});

test('with no known failure word, a rare line is kept with its neighbour', () => {
  assertHolds(
    buried(['aukštas lygis', 'nepavyko atidaryti duomenų bazės'], { budgetChars: 500 }),
    'step 299',
    'nepavyko atidaryti duomenų bazės',
  );
});

test('a line that shares a rare id with a failure is kept', () => {
  const request = (at) => `10:00:01 INFO served request req=${(at * 7919 + 100_000).toString(16)}00 in ${at}ms`;
  const lines = times(400, request);
  lines.splice(180, 0, `10:00:02 ERROR write rejected ${/req=\w+/.exec(request(200))[0]}`);
  assertHolds(shorten(textOf(lines), { budgetChars: 600 }).text, request(200));
});

test('errors that differ in an id stay apart while they fit, and are then counted', () => {
  const log = (count) =>
    textOf(times(count, (at) => [chatter(40, at * 40), `10:00:00 ERROR capture declined order=ORD-${4800 + at}`]));
  assertHolds(shorten(log(5), { budgetChars: 1000 }).text, ...times(5, (at) => `ORD-${4800 + at}`));
  const { text, status } = shorten(log(90), { budgetChars: 1000 });
  assertHolds(
    text,
    '[×90 similar] 10:00:00 ERROR capture declined order=ORD-4800',
    `${90 - text.match(/ORD-/g).length} more failures`,
  );
  assert.equal(status, 'incomplete');
});

test('one failure of another sort is not lost among hundreds of one', () => {
  const errors = times(
    400,
    (at) => `src/${word(at)}.ts(3,1): error TS2339: Property 'fullName' does not exist on type 'User'.`,
  );
  errors.splice(222, 0, "src/ledger.ts(31,23): error TS2307: Cannot find module '../money'.");
  assertHolds(shorten(textOf(errors), { budgetChars: 500 }).text, "Cannot find module '../money'", `src/${word(0)}.ts`);
});

test('each distinct failure gets a share before any gets more', () => {
  const failures = times(8, (at) => [
    `FAIL ${word(at)}`,
    `  ${word(at + 40)}Error: the ${word(at + 80)} ${word(at + 120)}`.replace(/^ {2}./, (start) => start.toUpperCase()),
    times(30, (line) => `    detail ${word(line + at * 30 + 200)} ${word(line)}`),
  ]);
  assertHolds(buried(failures), ...times(8, (at) => `the ${word(at + 80)}`));
});

test('a test that is named in the progress, in its report and in the summary counts once', () => {
  const names = times(30, (at) => `test_${word(at)}`);
  const log = textOf(
    names.map((name) => `tests/test_a.py::${name} FAILED [ 50%]`),
    '=== FAILURES ===',
    names.map((name) => [`____ ${name} ____`, '', 'E       assert 1 == 2', '', 'tests/test_a.py:3: AssertionError']),
    '=== short test summary info ===',
    names.map((name) => `FAILED tests/test_a.py::${name} - assert 1 == 2`),
  );
  const { text } = shorten(log, { budgetChars: 1000 });
  assertHolds(text, `${30 - text.match(/^____ /gm).length} more failures`);
});

test("the runner's summary line, which names a test as it can be run again, comes with its report", () => {
  const report = ['____ test_rounds ____', 'E   assert 1 == 2', 'tests/test_a.py:3: AssertionError'];
  assertHolds(
    buried([report, '=== summary ===', chatter(50), 'FAILED tests/test_a.py::test_rounds', chatter(50)]),
    'tests/test_a.py::test_rounds',
  );
});

test('a report that is headed only by the name of a test listed as failed is found, and goes before more names', () => {
  const names = times(45, (at) => `${word(at)} › exports the ${word(at + 60)}`);
  const reports = names.map((name) => [
    '',
    `  ${name}`,
    '',
    '  Difference:',
    '',
    "  -   version: 'v3',",
    "  +   version: 'v2',",
    '',
    '  › file://test/api.js:4:4',
    '',
  ]);
  const { text } = shorten(
    textOf(
      names.map((name) => [`  ✘ [fail]: ${name}`, passes(3)]),
      reports,
    ),
    { exitCode: 1, budgetChars: 600 },
  );
  assertHolds(text, `\n  ${names[0]}\n`, "version: 'v3'", 'test/api.js:4:4');
});

test('what passing tests log under their names is no failure, when the runner names the failed ones', () => {
  const notes = times(30, (at) => [
    `=== RUN   Test${word(at)}`,
    `    a_test.go:${at + 1}: retrying the ${word(at + 40)}: simulated error`,
    `=== RUN   Test${word(at + 80)}`,
  ]);
  const failure = ['=== RUN   TestRounds', '    b_test.go:17: the sum is invalid', '--- FAIL: TestRounds (0.00s)'];
  const { text } = shorten(textOf(notes, failure, notes), { exitCode: 1, budgetChars: 400 });
  assertHolds(text, ...failure);
  assertLacks(text, 'more failure');
});

test('log lines of the same millisecond are parts of one failure', () => {
  const record = ['ERROR:  check violated', 'DETAIL:  row (31, -44)', 'STATEMENT:  UPDATE vouchers'].map(
    (part) => `2026-01-02 10:00:00.755 [7] ${part}`,
  );
  assertHolds(buried(record, { budgetChars: 330 }), ...record);
});

test('where the place and its code come before the message, each message keeps its own place', () => {
  const diagnostic = (at, message) => [
    `lib/${word(at)}.f:${at + 1}:13:`,
    '',
    `  ${at + 1} |   x = ${word(at)}`,
    '      |       1',
    message,
  ];
  const all = times(40, (at) => diagnostic(at, at === 20 ? 'Erreur: pas de type' : 'Avertissement: comparaison'));
  const { text } = shorten(textOf(all), { exitCode: 1, budgetChars: 200 });
  assertHolds(text, `lib/${word(20)}.f:21:13`, 'pas de type');
  assertLacks(text, word(21));
});

test('a value that is only a label brings the line under it', () => {
  const report = [
    'not ok 57 parses',
    '  ---',
    '    expected: |-',
    '      { hex: 255 }',
    '    actual: |-',
    "      { hex: '0xff' }",
    times(9, (at) => `    ${word(at)}: none`),
  ];
  assertHolds(buried(report, { budgetChars: 220 }), '{ hex: 255 }', "{ hex: '0xff' }");
});

test("the project's frame in the deepest cause is kept, also under a library that is not known", () => {
  const frames = library(20, (name, at) => `\tat net.obscure.${name}.Pool.get(Pool.java:${at})`);
  const trace = [
    'java.lang.IllegalStateException: boot',
    frames,
    'Caused by: java.lang.NullPointerException: sku',
    frames,
    '\tat com.shop.Repo.find(Repo.java:88)',
  ];
  assertHolds(buried(trace), 'Repo.java:88');
});

test('a recursion does not push out the frames around it', () => {
  const trace = [
    'Traceback (most recent call last):',
    '  File "/app/main.py", line 3, in <module>',
    times(25, () => '  File "/app/walk.py", line 9, in walk'),
    'RecursionError: too deep',
  ];
  assertHolds(buried(trace), '/app/main.py');
});

test("another thread's frames come with that thread's heading", () => {
  const idle = times(40, (at) => [
    '',
    `goroutine ${at + 9} [chan receive]:`,
    `main.${word(at)}()`,
    `\t/app/${word(at)}.go:1 +0x2`,
  ]);
  const text = buried(['panic: boom', '', 'goroutine 7 [running]:', 'main.pick()', '\t/app/pick.go:31 +0x1d', idle], {
    budgetChars: 4000,
  });
  assert.equal(text.match(/^goroutine/gm).length, text.match(/^\t\/app/gm).length);
  assert.ok(text.length < 1200, text);
});

test('an error of a passing test is shown only with the line that says it passed', () => {
  const harmless = times(30, (at) => [
    `=== RUN   Test${word(at)}`,
    `    log.go:12: ERROR: cannot reach ${word(at + 50)}`,
    `--- PASS: Test${word(at)} (0.0s)`,
  ]);
  const { text } = shorten(
    textOf(
      harmless,
      '=== RUN   TestSum',
      '    a_test.go:4: sum = 2, want 3',
      '--- FAIL: TestSum (0.0s)',
      harmless,
      'FAIL',
    ),
    { exitCode: 1 },
  );
  assert.equal(text.match(/cannot reach.*\n(?!--- PASS)/g), null, text);
  assert.ok(text.length < 1500 && !text.includes('more failure'), text);
});

test('in a green run, test names that speak of trouble are not kept', () => {
  const names = times(300, (at) => `  rejects an invalid ${word(at)} ${word(at + 9)}`);
  assert.ok(shorten(textOf('orders', names, '300 examples, 0 failures')).text.length < 400);
});

test("an identical message under several tests gets no count that would read as one test's own", () => {
  const text = buried(times(40, (at) => [`FAIL test_${word(at)}`, '  Error: connection refused']));
  assertLacks(text, '[×40] ');
});

test('a report goes on past the closing brackets of a printed value', () => {
  const report = [
    '  ● round-trips',
    '',
    '    expect(received).toEqual(expected)',
    '',
    '    -   "id": [',
    '    +   "id": {',
    '          ],',
    '        },',
    '      },',
    '    }',
    '',
    '      at test/qs.test.js:6:40',
  ];
  assertHolds(buried(report, { budgetChars: 300 }), 'round-trips', '"id": {', 'qs.test.js:6:40');
});

test('the lines that a wrapper labels as errors are one failure, led by the one that says why', () => {
  const lines = ['code ERESOLVE', 'ERESOLVE unable to resolve the tree', '', 'Found: stylelint@15.11.0'].map(
    (line) => `npm error ${line}`,
  );
  assertHolds(
    buried(lines, { budgetChars: 400, command: 'npm install --dry-run' }),
    'unable to resolve',
    'stylelint@15.11.0',
  );
});

test("a linter's code tells an error from a convention", () => {
  const findings = times(200, (at) => `kit/a.py:${at + 1}:0: C0${100 + at}: ${word(at)} ${word(at + 300)} is missing`);
  findings.splice(120, 0, "kit/opts.py:93:25: E1120: No value for argument 'args'");
  assertHolds(shorten(textOf(findings), { exitCode: 30, budgetChars: 300 }).text, 'E1120');
});

test('errors that passing tests print do not crowd out the failure, and are not counted', () => {
  const noisy = times(40, (at) => [
    `10:00:00 ERROR ${word(at)} ${word(at + 50)} rejected`,
    `Error: ${word(at + 100)} is blank`,
    passes(1, at),
  ]);
  const failure = [
    'FAIL upgrades the schema',
    '  Error: column TIER not found',
    '    at migrate (src/migrate.js:12:3)',
  ];
  const { text } = shorten(textOf(noisy, failure, noisy), { exitCode: 1, budgetChars: 400 });
  assertHolds(text, ...failure);
  assertLacks(text, 'more failure');
});

test('a green run is its totals and its distinct warnings, in a few hundred characters', () => {
  const warning = 'src/a.py:51: DeprecationWarning: reserve() is deprecated';
  const log = textOf(
    'collected 900 items',
    passes(450),
    times(40, () => warning),
    passes(450, 450),
    '=== 900 passed, 40 warnings in 1.13s ===',
  );
  for (const hints of [{}, { exitCode: 0, command: 'pytest -v' }]) {
    const { text, family } = shorten(log, hints);
    assertHolds(text, `[×40] ${warning}`, '900 passed');
    assert.ok(text.length < 500, text);
    assert.equal(family, 'log');
  }
});

test('exit 0 and green totals hide no failure that the output names', () => {
  const log = textOf(
    passes(200),
    ' FAIL  src/totals.test.ts',
    'Error: Failed to load url ./rounding',
    passes(200),
    'Tests  400 passed (400)',
  );
  assertHolds(shorten(log, { exitCode: 0 }).text, 'FAIL  src/totals.test.ts', 'Failed to load url ./rounding');
});

const stamped = (...lines) =>
  textOf(lines.flat(3).map((line, at) => `2026-01-02T03:04:05.${String(at).padStart(7, '0')}Z ${line}`));
const step = (name, ...output) => [`##[group]Run ${name}`, name, 'echo "error: not this"', '##[endgroup]', output];
const stray = (from) =>
  times(30, (at) => [`error: ${word(from + at)} ${word(from + at + 400)} is unavailable`, chatter(5)]);

test("a CI log keeps the job's name, the failing step and what led to the verdict, not set-up and clean-up", () => {
  const log = stamped(
    'Complete job name: lint (20)',
    step('setup', stray(0)),
    step('yarn format', chatter(200), 'Please reformat these files:', '', 'src/cart.js'),
    '##[error]Process completed with exit code 1.',
    step('upload', stray(100)),
  );
  const { text } = shorten(log, { budgetChars: 420 });
  assertHolds(
    text,
    'lint (20)',
    '##[group]Run yarn format',
    'Please reformat these files:',
    'src/cart.js',
    'exit code 1',
  );
  assertLacks(text, '2026-01-02', 'is unavailable', 'more failure');
});

test('a step after the verdict may hold the report, under a name between two rules', () => {
  const report = [
    '='.repeat(30),
    'valid/complex-array',
    '='.repeat(30),
    'EXPECTED OUTPUT:',
    '  [1, 2]',
    'ACTUAL OUTPUT:',
    '  [1]',
  ];
  const log = stamped(
    step('make check', chatter(300)),
    '##[error]Process completed with exit code 2.',
    step('cat test.log', report),
    'Post job cleanup.',
    stray(0),
  );
  const { text } = shorten(log, { budgetChars: 700 });
  assertHolds(text, 'valid/complex-array', '[1, 2]');
  assertLacks(text, word(20));
});

test('a job that was stopped shows what ran last, and a step that printed nothing shows its script', () => {
  assertHolds(
    shorten(stamped(step('test', passes(400)), '##[error]The operation was canceled.', chatter(50)), {
      budgetChars: 500,
    }).text,
    passes(400).at(-1),
  );
  const silent = stamped(
    chatter(300),
    '##[group]Run gate',
    'test "failure" = success ||',
    times(6, (at) => `  ${word(at)}`),
    '##[endgroup]',
    '##[error]Process completed with exit code 1.',
  );
  assertHolds(shorten(silent, { budgetChars: 500 }).text, 'test "failure" = success');
});

test("with no rule for its runner, a stamped log's last exit status is the verdict", () => {
  const log = stamped(
    chatter(200),
    'the schema of orders differs from its snapshot',
    'Job exited with code 1',
    stray(0),
  );
  const { text } = shorten(log, { budgetChars: 400 });
  assertHolds(text, 'the schema of orders differs');
  assertLacks(text, word(20));
});

test("a program's own time stamps stay", () => {
  const log = textOf(
    times(300, (at) => `2026-01-02T03:04:05.${100 + at}Z ${at === 150 ? 'ERROR lost the lease' : 'INFO renewed'}`),
  );
  assertHolds(shorten(log).text, '2026-01-02T03:04:05.250Z ERROR lost the lease');
});

test('totals, the first line, the last line and one example of the bulk are kept', () => {
  const log = textOf(
    'runner 3.1 starting',
    'seed 7',
    times(12, (at) => `load ${word(at)}`),
    chatter(300),
    'error: one',
    chatter(300),
    '3 passed, 1 failed',
    times(20, (at) => `close ${word(at)}`),
    'goodbye',
  );
  assertHolds(
    shorten(log, { budgetChars: 500 }).text,
    'runner 3.1 starting',
    '3 passed, 1 failed',
    'goodbye',
    '[×600 similar] step ',
  );
});

test('a count is true: plain for identical lines, and "similar" for the others', () => {
  const text = buried([
    times(40, () => 'warning: the cache is cold'),
    times(30, (at) => `warning: retry ${at} of the upload`),
    'error: gave up',
  ]);
  assertHolds(text, '[×40] warning: the cache is cold', '[×30 similar] warning: retry 0');
  assert.equal(text.match(/the cache is cold/g).length, 1);
});

test('at a budget too small for any failure, the header counts it', () => {
  const text = shorten(textOf('go', chatter(200), 'error: the linker gave up on this library', chatter(200), 'done'), {
    budgetChars: 85,
  }).text;
  assert.match(text, /^\[trc: 1 more failure\./);
});

test('at a budget too small for its unit, the message of the top failure still goes first', () => {
  const failure = [`FAIL ${'a long name '.repeat(9)}`, '  Error: connect ECONNRESET', '    at dial (src/net.js:1:1)'];
  assertHolds(buried([failure, '1 failed, 9 passed'], { budgetChars: 160 }), 'ECONNRESET');
});
