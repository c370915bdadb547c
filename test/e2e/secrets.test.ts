import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hashOf } from '../../lib/base/hash.ts';
import { COOKIES, NEXT_LINES, PAIRS, TABLES } from '../secrets/layouts.ts';
import { keyLines, noise, TOKENS } from '../secrets/samples.ts';
import { scratch, trc } from '../support/cli.ts';

const key = keyLines();
const filler = Array.from({ length: 4000 }, (_, index) => `compiling module ${index}\n`).join('');
const logWith = (token, pem) => `${filler}${pem.join('\n')}\n${filler}error: login refused for ${token}\n`;
const log = logWith(TOKENS.github, key);
const maskedLog = logWith('[masked-4]', [key[0], '[masked-1]', '[masked-2]', '[masked-3]', key[4]]);

function shorten(input, ...flags) {
  const home = scratch();
  const report = JSON.parse(trc(['compress', '--json', ...flags], { input, home }).stdout);
  return { ...report, restore: (ref = report.ref) => trc(['restore', ref], { home }) };
}

test('by default secrets are masked in the text and in the stored copy, which the ref names', () => {
  const { text, ref, restore, inputChars } = shorten(log);
  assert.match(text, /^\[trc: .*2 secrets masked/);
  assert.ok(text.includes('error: login refused for [masked-4]\n'));
  assert.equal(restore().stdout, maskedLog);
  assert.equal(ref, hashOf(maskedLog));
  assert.equal(inputChars, log.length);
});

test('refuse masks, and stores nothing', () => {
  const { text, ref, restore } = shorten(log, '--secrets', 'refuse');
  assert.match(text, /not recoverable/);
  assert.ok(text.includes('error: login refused for [masked-4]\n'));
  assert.equal(ref, null);
  for (const content of [log, maskedLog]) assert.equal(restore(hashOf(content)).status, 1);
  assert.equal(shorten(filler, '--secrets', 'refuse').restore().stdout, filler);
});

test('keep turns the screening off', () => {
  const { text, restore } = shorten(log, '--secrets', 'keep');
  assert.ok(text.includes(TOKENS.github));
  assert.equal(restore().stdout, log);
});

test('stored JSON still parses', () => {
  const document = { password: 12345678, pem: key.join('\n'), filler };
  const { password, pem } = JSON.parse(shorten(JSON.stringify(document)).restore().stdout);
  assert.deepEqual([password, pem.split('\n')[1]], ['[masked-1]', '[masked-2]']);
});

test('run masks a token that the program writes in two pieces', () => {
  const home = scratch();
  const script = 'seq 9999; printf %s "$1"; sleep 0.1; echo "$2"';
  const halves = [TOKENS.npm.slice(0, 9), TOKENS.npm.slice(9)];
  const { stdout } = trc(['run', '--', 'sh', '-c', script, 'sh', ...halves], { home });
  const restored = trc(['restore', /sha256:\w+/.exec(stdout)[0], '--lines', '10000:'], { home });
  assert.equal(restored.stdout, '[masked-1]\n');
});

test('no layout of a secret reaches the store, a record or the summary of it', () => {
  const [home, secret] = [scratch(), noise(36)];
  const record = join(home, 'results.json');
  const layouts = [...PAIRS, ...NEXT_LINES, ...TABLES, ...COOKIES, 'PASSWORD_PROD=§', 'error: ghp\x1b[m\x1b[K_§'];
  const failure = layouts.join('\n\n').replaceAll('§', secret);
  const script = 'seq 9999; printf "%s\\n" "$1"; exit 1';
  const run = trc(['run', '--record', record, '--id', 'job', '--', 'sh', '-c', script, 'sh', failure], { home });
  const summary = trc(['pack', '--results', record, '--budget-chars', '20000'], { home }).stdout;
  const stored = trc(['restore', /sha256:\w+/.exec(run.stdout)[0], '--lines', '10000:'], { home }).stdout;
  const files = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  const written = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'latin1'));
  for (const text of [run.stdout, summary, stored]) assert.match(text, /\[masked-/);
  assert.ok([run.stdout, summary, stored, ...written].every((text) => !text.includes(secret)));
});
