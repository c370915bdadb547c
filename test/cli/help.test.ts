import assert from 'node:assert/strict';
import { test } from 'node:test';
import { flagOf } from '../../lib/base/option-names.ts';
import { commands } from '../../lib/cli/commands.ts';
import { trc } from '../support/cli.ts';

const flagsIn = (text) => text.match(/(?<=^ {2})--[\w-]+/gm) ?? [];

test("a command's help lists each of its flags once, the common ones first", async () => {
  for (const [name, load] of Object.entries(commands)) {
    const { options, commonFlags = [] } = (await load()).command;
    const { status, stdout, stderr } = trc([name, '--help']);
    assert.deepEqual([status, stderr], [0, '']);
    assert.deepEqual(flagsIn(stdout).sort(), Object.keys(options).map(flagOf).sort());
    assert.deepEqual(flagsIn(stdout).slice(0, commonFlags.length), commonFlags.map(flagOf));
    assert.doesNotMatch(stdout, / $|default: true|^Commands/m);
  }
});

test('the limits come after the other flags, with their defaults', () => {
  const [flags, limits] = trc(['run', '-h']).stdout.split('\nLimits:\n');
  assert.match(flags, /^Options:\n {2}--budget-chars <N> .*--exit-code .*--no-store .*--help /ms);
  assert.match(limits, /^ {2}--max-depth <N> .*\(default: 512\)$/m);
});

test('the front page is that of pack, and lists the commands', () => {
  const { stdout } = trc(['--help']);
  assert.match(stdout, /\$ trc \[pack\] --results FILE .*--version /s);
  assert.deepEqual(stdout.match(/(?<=^ {2})[a-z]+/gm), Object.keys(commands));
});
