// compress on 10 MB of the shapes that cost most, against as much of real logs, in processor time.
import { realLog } from './logs.ts';
import { fileOf, measure } from './measure.ts';
import { atMost } from './targets.ts';
import { median, printTable } from './timing.ts';

const BYTES = 1e7;
const ROUNDS = 9;
const TARGET = 1.5;

const wordOf = (at) => ['alpha', 'billing', 'cart', 'search', 'mail', 'auth', 'ledger'][at % 7];
const row = (at) =>
  `${at},${wordOf(at)} ${(at * 7) % 1000},${wordOf(at % 5)},${((at * 37) % 9991) / 100},${at % 3 ? 'paid' : 'open'},2026-0${1 + (at % 9)}-1${at % 10}\n`;
const pod = (at) => `- apiVersion: v1
  kind: Pod
  metadata:
    name: ${wordOf(at)}-${((at * 2654435761) >>> 0).toString(36)}
    namespace: ${wordOf(at % 5)}
    labels:
      app: ${wordOf(at)}
  spec:
    containers:
    - image: reg/${wordOf(at)}:1.${at % 13}
      name: main
  status:
    phase: Running
    podIP: 10.0.${at % 250}.${at % 199}
    restartCount: ${at % 3}
`;
const failure = (at) => `FAIL test/${wordOf(at)}.test.ts > case ${at}
AssertionError: expected ${at} to equal ${at + 1}
    at test/${wordOf(at)}.test.ts:${at % 400}:5

`;

function filled(head, recordAt) {
  let text = head;
  for (let at = 0; text.length < BYTES; at += 1) text += recordAt(at);
  return fileOf(text);
}

const files = Object.entries({
  log: realLog(BYTES),
  CSV: filled('id,name,team,amount,status,created\n', row),
  YAML: filled('apiVersion: v1\nitems:\n', pod),
  'only failures': filled('', failure),
});
// A cap on the heap makes V8 collect sooner than it does for users.
const cpuMsOf = ([, file]) => measure(['compress', file], undefined, { isCapped: false }).cpuMs;
const rounds = Array.from({ length: ROUNDS }, () => files.map(cpuMsOf));
const times = files.map((_, at) => median(rounds.map((round) => round[at])));
printTable(
  '10 MB of other shapes, against real logs',
  ['input', 'processor time, ms', 'ratio'],
  files.map(([name], at) => [name, times[at].toFixed(0), atMost(TARGET, times[at] / times[0], `shapes, ${name}`)]),
);
