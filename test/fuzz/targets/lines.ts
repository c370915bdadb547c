// Logs, with escape codes, redraws and time stamps.
import { assertAccountedFor, EXPANSIONS, expanded, partsOf, seedOf, shortenChecked } from '../input.ts';

const STAMP = '2026-01-02T03:04:05.1234567Z ';
const OUTPUTS = [
  '«test_¶ PASSED\n»____ test_a ____\n>   assert a == 1\nE   assert 2 == 1\na.py:8: AssertionError\n1 failed, 30 passed\n',
  '«step §\n»Traceback (most recent call last):\n«  File "/lib/¶.py", line §, in f\n    f()\n»KeyError: 7\n',
  '«  §) ¶\n  Error: ¶ broke\n    at run (src/¶.js:§:1)\n\n»Caused by: a.BException: c\n30 failing\n',
  '«src/¶.c:§:1: warning: unused\n    § | int a;\n      |     ^\n»src/a.c:1:1: error: no type\nmake: *** Error 1\n',
  '«\x1b[32m✓\x1b[0m ¶\r\n»«§%\r»done\r\n\x1b]8;;x\x07\x1b[31mFAIL\x1b[0m a\r\n^[[1m«😀é語 §» error: «long ¶ »\n',
  `«${STAMP}copied §\n»${STAMP}##[group]Run make\n${STAMP}##[error]Process completed with exit code 1.\n`,
  '=== RUN   TestA\n«    a_test.go:§: ¶\n»--- FAIL: TestA (0.00s)\npanic: no\n\ngoroutine 1 [running]:\nFAIL\n',
  'NAME   STATUS   AGE\n«¶   Running   §d\n»api   Evicted   900d\n',
  '«./src/¶/a.ts:§:const ¶ = 1\n»«§,¶,ok\n»# Heading\n\n«Some prose on ¶. »\n',
  '[trc: kept 1 of 9 lines]\n«[lines §-40]\n»[×3] a\n[source] b\n«the same\n»',
];

export const seeds = () => OUTPUTS.map(seedOf);
export const words = [
  ...EXPANSIONS,
  STAMP,
  ...new Set(OUTPUTS.join('').match(/[^«»\n]{1,15}\n?/gu)),
  '\x1b[',
  '\ufeff',
];

export async function fuzz(data) {
  const { dials, text } = partsOf(data);
  const input = expanded(text);
  assertAccountedFor(await shortenChecked(input, dials), input);
}
