import assert from 'node:assert/strict';
import { test } from 'node:test';
import { GRADE } from '../../../lib/engine/signals/grade.ts';
import { mask } from '../../../lib/engine/signals/mask.ts';
import { hitsOf } from '../../../lib/engine/signals/prefilter.ts';
import { traitsOf as judge } from '../../../lib/engine/signals/traits.ts';

const traitsOf = (line) => judge(line, hitsOf(line), []);

const GRADES = {
  label: [
    'error: linker not found',
    'src/a.c:3:1: fatal error: b.h: No such file',
    'error[E0382]: borrow of moved value',
    "a.ts(3,1): error TS2339: Property 'x' does not exist",
    '  25:27  error    x is not defined  no-undef',
    '^-- SC2077 (error): You need spaces',
    '[error] could not bind',
    '2026-01-02 10:00:00 ERROR write rejected',
    'time=1 level=error msg="lost"',
    'E0102 10:00:00.1 1 main.go:3] lost',
    'java.lang.IllegalStateException: closed',
    'Exception in thread "main" java.lang.NullPointerException',
    "app.rb:3:in `run': undefined method (NoMethodError)",
    "thread 'main' panicked at src/main.rs:2:5:",
    'Segmentation fault (core dumped)',
    'make: *** [Makefile:5: all] Error 1',
    'a.c:8:18: Fehler: »x« nicht deklariert',
    'psql:a.sql:65: ERREUR:  clé dupliquée',
    'a.c:1:1: ошибка: нет имени',
    'a.c:1:1: 错误：未声明',
    'web  | error: port in use',
    'npm error a.cc:1:10: fatal error: no header',
  ],
  report: [
    "cp: cannot stat 'a': No such file or directory",
    'a_test.go:17: Sum(2) = 2, want 3',
    'expected 3 but got 4',
    'Failed to load the plugin',
  ],
  trouble: [
    'the connection was refused by the peer',
    'shop-1   Up 3 hours (unhealthy)',
    'GET /orders 503 12ms',
    'worker exited with code 3',
  ],
  placed: ['app/a.py:3:80: E501 line too long'],
  wrapped: ['npm error path /srv/app'],
  quietTrouble: ['2026-01-02 10:00:00 INFO retry after the request was refused'],
  warning: [
    'warning: unused variable `error`',
    '  1:38  warning  unused  no-unused-vars',
    'a.py:51: DeprecationWarning: use hold()',
    'WARN pool is nearly full',
  ],
};

for (const [grade, lines] of Object.entries(GRADES)) {
  test(`grade ${grade}`, () => {
    for (const line of lines) assert.equal(traitsOf(line).grade, GRADE[grade], line);
  });
}

test('a failure word raises no alarm in a name, a path, a negation, a measurement or quoted code', () => {
  const harmless = [
    'Compiling src/errors/fatal.rs',
    'GET /api/error-reports/12 200',
    'capture accepted error=<nil>',
    'batch finished size=62 failed=0 errors=0',
    'epoch 3 loss: 0.41 error: 0.027',
    'gcc -Werror -c a.c',
    '    # Subtest: survives a timeout error',
    'tests/test_a.py::test_error_is_fatal PASSED',
    '  ✓ throws an Error: on bad input',
    'not ok 2 - parses dates # TODO not ported',
    '  12 |   throw new TypeError("failed: no user");',
    '    at reportError (src/errors.js:3:9)',
    '10 passed, 0 failed',
  ];
  for (const line of harmless) assert.equal(traitsOf(line).grade, 0, line);
});

const KINDS = {
  blank: ['', '-------', '[INFO] ', '==12== '],
  pass: ['ok 6 - ignores duplicates', '--- PASS: TestA (0.00s)', 'test a::b ... ok', 'tests/test_a.py ..s...  [ 50%]'],
  totals: [
    '=== 1 failed, 3 passed in 0.1s ===',
    'Tests run: 445, Failures: 0, Errors: 1',
    '# fail 1',
    'BUILD FAILURE',
    '✖ 205 problems (2 errors, 203 warnings)',
  ],
  title: [
    '--- FAIL: TestA (0.00s)',
    'FAILED a.py::test_b - KeyError',
    'not ok 5 - visits',
    '  ✕ refunds (3 ms)',
    'test a ... FAILED',
    'mypy......Failed',
    '  keeps tags (FAILED - 1)',
  ],
  caption: ['  ● invoice › allows a refund', '  1) Carrier keeps tags'],
  banner: ['_____ test_a _____', '---- a stdout ----', `_ ${'Suite.test_with_a_long_name'.repeat(3)} _`],
  opener: ['Traceback (most recent call last):'],
  cause: [
    'Caused by: java.io.IOException: closed',
    'The above exception was the direct cause of the following exception:',
  ],
  detail: ['E       assert 2 == 1'],
  value: ['    Received: 422', '  left: 101', '-   "shipping": 0,'],
  note: ['a.cpp:11:12:   required from here', '   = note: on by default'],
  frame: [
    '\tat a.B.run(B.java:13)',
    '  File "a.py", line 3, in f',
    '    #1 0x55 in main a.cpp:27',
    '==12==    by 0x10973B: main (a.c:122)',
    '  --> src/a.rs:10:14',
    '\t/srv/a.go:12 +0x1d',
  ],
  source: ['  > 23 |     expect(a).toBe(201);', '      ^^^^^^', '>       assert a == b'],
  entry: ['2026-01-02T10:00:00Z INFO started'],
};

for (const [kind, lines] of Object.entries(KINDS)) {
  test(`kind ${kind}`, () => {
    for (const line of lines) assert.equal(traitsOf(line).kind, kind, line);
  });
}

test('a failure far into a long line is found', () => {
  assert.equal(traitsOf(`${'x '.repeat(900)}ERROR: disk full ${'y '.repeat(900)}`).grade, GRADE.report);
});

test('lines are similar when only numbers, paths, identifiers and quoted names differ, but not exceptions', () => {
  const pattern = (line) => mask(line, 'names');
  assert.equal(
    pattern('a/b.py:3: Module has no attribute "min"'),
    pattern('c/d.py:71: Module has no attribute "is_null"'),
  );
  assert.equal(pattern('FAILED a.py::test_b[True] - timed out'), pattern('FAILED c.py::test_d[None] - timed out'));
  assert.notEqual(pattern('Module has no attribute "min"'), pattern('Function has no annotation "min"'));
  assert.notEqual(pattern('java.io.IOException: closed'), pattern('java.sql.SQLException: closed'));
});
