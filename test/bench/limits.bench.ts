// Bad input, and input past each limit, through whole processes with a capped heap: time, peak memory and the promises.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/cli.ts';
import { times } from '../support/shorten.ts';
import { HEAP_MIB, measure } from './measure.ts';
import { miss } from './targets.ts';
import { printTable } from './timing.ts';

const MB = 1_000_000;
const LARGEST_DEFAULT_BUDGET = 10_000;

const letters = (n) => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
const linesOf = (count, make) => `${times(count, make).join('\n')}\n`;
const log = (count) => linesOf(count, (at) => `step ${at}: copied ${(at * 37) % 991} records to the ledger`);
const records = (count, make) => `[${times(count, make).join(',')}]`;
const nested = (depth, inside) => `${'{"a":'.repeat(depth)}${inside}${'}'.repeat(depth)}`;
const bytesOf = (size) => Buffer.alloc(size).map((_, at) => Math.imul(at, at ^ 0x9e3779b1) >>> 13);
const section = (text) => ({ name: 'log', kind: 'evidence', priority: 1, text });
const documentOf = (count, sections) =>
  JSON.stringify({
    schemaVersion: '1',
    results: times(count, (at) => ({ id: `${at}`, tool: 't', status: 'succeeded', sections })),
  });

/** `says` is what the output must name, and `isLost` marks an original that the store must refuse. */
const OUTPUTS = {
  'invalid UTF-8, 10 MB': { input: () => Buffer.from(log(220_000).replaceAll('copied', 'copi\xe9\xff'), 'latin1') },
  'binary, 20 MB': { input: () => bytesOf(20 * MB), says: 'not text' },
  'one line of one letter, 20 MB': { input: () => 'a'.repeat(20 * MB) },
  'one line of errors, 20 MB': { input: () => 'error: password token at a.js:1 '.repeat(625_000) },
  'a million redraws': { input: () => `${times(MB, (at) => `\x1b[2Kfetching ${at}`).join('\r')}\nerror: no space\n` },
  'escape codes that never end, 10 MB': { input: () => `${'\x1b]8;;a link'.repeat(5000)}\n`.repeat(180) },
  '300,000 errors, distinct in a number': { input: () => linesOf(300_000, (at) => `ERROR order ${at} was refused`) },
  '300,000 errors, distinct in words': {
    input: () => linesOf(300_000, (at) => `ERROR ${letters(at)} lost its ${letters(at * 7)}`),
  },
  'blank lines, 100 MB': { input: () => '\n'.repeat(100 * MB) },
  'a budget of 10 million, on a log of 50 MB': { input: () => log(1_100_000), budget: 10 * MB },
  'a budget of 10 million, on 300,000 errors': {
    input: () => linesOf(300_000, (at) => `ERROR ${letters(at)} lost its ${letters(at * 7)} on the way to the ledger`),
    budget: 10 * MB,
  },
  'a budget of a million, on a chain of 20,000 causes': {
    input: () => linesOf(20_000, (at) => `Caused by: a.IOException: ${letters(at)}\n\tat a.B.c(B.java:${at})`),
    budget: MB,
  },
  'a budget of 10 million, on JSON of 50 MB': {
    input: () => records(1_200_000, (at) => `{"id":${at},"state":"paid","by":"${letters(at)}"}`),
    budget: 10 * MB,
  },
  'a JSON string of backslashes, 10 MB': { input: () => JSON.stringify({ path: '\\'.repeat(5 * MB) }) },
  'a JSON string of line ends, 10 MB': { input: () => JSON.stringify({ stdout: '\n'.repeat(5 * MB) }) },
  'a JSON number of 10 million digits': { input: () => `[${'7'.repeat(10 * MB)}]` },
  'a JSON object of a million keys': { input: () => `{${times(MB, (at) => `"${letters(at)}":{"n":${at}}`).join()}}` },
  '3,000 JSON errors, each 300 deep': {
    input: () => records(3000, (at) => nested(300, `{"error":"${letters(at)} broke"}`)),
  },
  '300,000 errors in JSON Lines': {
    input: () => linesOf(300_000, (at) => `{"level":"error","id":${at},"msg":"${letters(at)} broke"}`),
  },
  'a JSON document too long to hold, 140 MB': {
    input: () => `[\n${'  {"state": "paid", "by": "card"},\n'.repeat(4 * MB)}1]`,
    says: 'read as text',
    flags: ['--store-max-entry-bytes', `${200 * MB}`],
  },
  'JSON 100,000 deep': { input: () => nested(100_000, '1'), says: '--max-depth' },
  'JSON 100,000 deep, allowed': { input: () => nested(100_000, '1'), flags: ['--max-depth', '100000'] },
  'a log over the input limit': {
    input: () => log(MB),
    flags: ['--max-input-bytes', '1000000'],
    says: '--max-input-bytes',
  },
  'a log out of time': {
    input: () => log(MB),
    flags: ['--timeout-ms', '1', '--secrets', 'keep'],
    says: '--timeout-ms',
  },
  'a log out of time while it is screened': {
    input: () => log(MB),
    flags: ['--timeout-ms', '1'],
    says: 'not screened for secrets in time',
    isLost: true,
  },
  'a file read over its limit': {
    input: () => log(MB),
    flags: ['--command', 'cat a.py', '--max-protected-chars', '9000'],
    says: '--max-protected-chars',
  },
  'a log too large for an entry': {
    input: () => log(MB),
    flags: ['--store-max-entry-bytes', '1000000'],
    says: '--store-max-entry-bytes',
    isLost: true,
  },
  'a log too large for the store': {
    input: () => log(MB),
    flags: ['--store-max-bytes', '1000000'],
    says: '--store-max-bytes',
    isLost: true,
  },
};

/** Each is over the default of the flag that names it. */
const DOCUMENTS = {
  '--max-document-bytes': () => documentOf(7, [section('a'.repeat(10 * MB))]),
  '--max-results': () => documentOf(MB, []),
  '--max-sections-per-result': () =>
    documentOf(
      1,
      times(MB, () => section('a')),
    ),
  '--max-section-chars': () => documentOf(1, [section('a'.repeat(2 ** 24 + 1))]),
};

/** `judge` gives what went wrong with a run, if anything did. */
function rowOf(title, input, args, judge) {
  const home = scratch();
  writeFileSync(join(home, 'input'), input);
  const done = measure(args, home);
  const fault = done.status === null ? 'out of time or memory' : judge(done, home);
  rmSync(home, { recursive: true });
  if (fault) miss(`limits, ${title}: ${fault}`);
  return [title, (done.cpuMs / 1000).toFixed(1), done.peakMiB, fault ?? 'held'];
}

function outputRow([title, { input, flags = [], budget, says = '', isLost }]) {
  const bytes = Buffer.from(input());
  const args = ['compress', 'input', ...flags, ...(budget ? ['--budget-chars', `${budget}`] : [])];
  return rowOf(title, bytes, args, ({ status, stdout }, home) => {
    const text = stdout.toString();
    if (status !== 0) return `exit ${status}`;
    if (text.length > (budget ?? LARGEST_DEFAULT_BUDGET)) return 'over budget';
    if (!text.includes(says)) return `does not name ${says}`;
    if (text.includes('internal error')) return 'internal error';
    if (text.includes('--timeout-ms') && !says) return 'out of time';
    if (isLost) return text.includes('not recoverable') ? undefined : 'does not say that it is lost';
    const ref = /sha256:[\da-f]{16}/.exec(text)?.[0];
    return ref && measure(['restore', ref], home).stdout.equals(bytes) ? undefined : 'not restored';
  });
}

function documentRow([flag, input]) {
  return rowOf(
    `a pack document over ${flag}`,
    input(),
    ['--results', 'input', '--budget-chars', '4000'],
    ({ status, stdout }) =>
      status === 2 && stdout.includes(flag) ? undefined : `exit ${status}, or does not name ${flag}`,
  );
}

printTable(
  `Bad input and limits, with a heap of ${HEAP_MIB} MiB`,
  ['input', 'CPU seconds', 'peak MiB', 'promises'],
  [...Object.entries(OUTPUTS).map(outputRow), ...Object.entries(DOCUMENTS).map(documentRow)],
);
