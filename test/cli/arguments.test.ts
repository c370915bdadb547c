import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commandNamed, parseArguments } from '../../lib/cli/arguments.ts';
import { repeatedText, text, toggle, wholeNumber } from '../../lib/options/option.ts';

const options = {
  results: text('FILE', ''),
  exitCode: wholeNumber(-255, 0, ''),
  keep: repeatedText('REGEX', ''),
  json: toggle(''),
  dryRun: toggle(''),
  noStore: toggle(''),
};
const read = (...words) => parseArguments({ options, maxArgs: 3 }, words);
const readProgram = (...words) => parseArguments({ options, takesProgram: true }, words);
const refuses = (words, message) => assert.throws(() => read(...words), { code: 'BAD_OPTION', message });

const LIKE_OTHER_TYPES = ['007', '12e3', '0x10', '', ' ', '1.10', '12345678901234567890123', 'true', 'false'];

test('a value that looks like a number or a boolean arrives as typed', () => {
  for (const value of LIKE_OTHER_TYPES) {
    assert.deepEqual(read('--results', value).flags, { results: value });
    assert.deepEqual(read(`--results=${value}`, 'next'), { flags: { results: value }, args: ['next'], program: [] });
    assert.deepEqual(read('--keep', value, '--keep', value).flags, { keep: [value, value] });
  }
});

test('a number that is not written in plain digits is refused, and quoted as typed', () => {
  for (const value of ['12e3', '0x10', '', '12345678901234567890123']) {
    refuses(['--exit-code', value], `--exit-code must be a whole number, -255 or more; got "${value}"`);
  }
});

test('an argument arrives as typed, and no switch swallows it', () => {
  for (const word of [...LIKE_OTHER_TYPES, '-', 'file']) {
    assert.deepEqual(read(word, 'next').args, [word, 'next']);
    for (const [flag, key] of Object.entries({ '--json': 'json', '--dry-run': 'dryRun', '--no-store': 'noStore' })) {
      assert.deepEqual(read('first', flag, word), { args: ['first', word], flags: { [key]: true }, program: [] });
    }
  }
});

test('a value may start with a dash, or hold an equals sign or a line end', () => {
  for (const value of ['-', '-1', '-h', '-x y', '--- FAIL', '--X', 'a=b=', '=', 'a\nb']) {
    assert.deepEqual(read('--results', value, '--json').flags, { results: value, json: true });
    assert.deepEqual(read(`--results=${value}`).flags, { results: value });
  }
  assert.deepEqual(read('--exit-code', '-1').flags, { exitCode: -1 });
  assert.deepEqual(read('--results=--json').flags, { results: '--json' });
});

test('the next flag, or the end of the flags, is no value', () => {
  for (const rest of [[], ['--json'], ['--help'], ['--', 'file']]) {
    refuses(
      ['--results', ...rest],
      '--results needs a value; write --results=VALUE for one that starts with two dashes',
    );
  }
  refuses(['--keep', 'a', '--keep'], /^--keep needs a value/);
});

test('only a list may repeat', () => {
  assert.deepEqual(read('--keep', 'a', '--json', '--keep=b', '--keep', 'a').flags.keep, ['a', 'b', 'a']);
  refuses(['--results', 'a', '--results=a'], '--results is given more than once');
  for (const flag of ['--json', '--dry-run', '--no-store']) refuses([flag, flag], `${flag} is given more than once`);
});

test('a switch takes no value', () => {
  for (const value of ['', 'true', 'false', 'file']) refuses([`--dry-run=${value}`], '--dry-run takes no value');
});

test('a flag has one spelling, and the value of an unknown one is not shown', () => {
  const spellings = [
    '--dryRun',
    '--no-json',
    '--store',
    '--json.x',
    '-json',
    '---json',
    '-j',
    '-1',
    '--_',
    '--__proto__',
  ];
  for (const flag of spellings) {
    for (const words of [[flag], [flag, 'secret'], [`${flag}=secret`]]) {
      refuses(words, `unknown flag "${flag}"; see --help`);
    }
  }
});

test('the words after -- are the program, or else arguments', () => {
  const words = ['007', '--json', '--', '-h'];
  assert.deepEqual(readProgram('--dry-run', '--', ...words), { args: [], flags: { dryRun: true }, program: words });
  assert.deepEqual(read('a', '--', '--json', '007'), { args: ['a', '--json', '007'], flags: {}, program: [] });
  assert.throws(() => readProgram('make'), { message: 'unexpected argument "make"; put -- before the program' });
  refuses(['a', 'b', 'c', '--', '007'], 'unexpected argument "007"; see --help');
});

test('help wins over what follows it, and over a bad value', () => {
  for (const flag of ['-h', '--help']) assert.equal(read('--exit-code', 'x', flag, '--unknown'), 'help');
});

test('an unknown command is named as typed', () => {
  assert.equal(commandNamed('compress'), 'compress');
  for (const word of ['compres', '007', '!', 'constructor']) {
    assert.throws(() => commandNamed(word), { message: `unknown command "${word}"; see --help` });
  }
});
