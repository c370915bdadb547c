// A project's .trc.json comes with a clone, so whatever it holds, it stops nothing.
import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { loadConfiguration } from '../../lib/config/settings.ts';
import { machine } from '../hosts/machine.ts';
import { scratch, trc } from '../support/cli.ts';
import { put } from '../support/files.ts';
import { failingLog, refIn } from '../support/store.ts';

process.env.TRC_HOME = scratch();

test('any malformed file leaves the settings as they are without it, and gives a warning', () => {
  const faults = [
    [(file) => put(file, '{"minChars": 9000,}'), /is not JSON/],
    [(file) => put(file, '[]'), /must hold a JSON object/],
    [(file) => put(file, { minChars: 'many' }), /minChars in .* must be a whole number/],
    [(file) => put(file, { skipTools: 5 }), /skipTools in /],
    [(file) => put(file, ' '.repeat(2 ** 20 + 1)), /not a file of up to 1 MiB/],
    [(file) => mkdirSync(file), /not a file/],
    [(file) => symlinkSync('/dev/zero', file), /not a file/],
  ];
  const usual = loadConfiguration({}, scratch()).settings;
  for (const [make, problem] of faults) {
    const folder = scratch();
    make(join(folder, '.trc.json'));
    const { settings, project } = loadConfiguration({}, folder);
    assert.deepEqual(settings, usual);
    assert.match(project.problem, problem);
  }
});

test('commands warn once and go on, and a hook goes on silently', () => {
  const [home, input] = [scratch(), failingLog()];
  put(join(home, '.trc.json'), '{');
  const run = (args, text = '') => {
    const { status, stdout, stderr } = trc(args, { home, input: text });
    assert.equal(status, 0);
    assert.match(stderr, /^trc: \S*\.trc\.json is not JSON[^\n]*; going on without this file\n$/);
    return stdout;
  };
  assert.equal(run(['restore', refIn(run(['compress'], input))]), input);
  assert.equal(run(['run', '--', 'echo', 'ran']), 'ran\n');
  assert.equal(JSON.parse(run(['mcp'], '{"jsonrpc":"2.0","id":1,"method":"ping"}\n')).id, 1);
  assert.match(machine({ 'project/.trc.json': '{' }).run(['doctor']), /\.trc\.json is not JSON/);

  const payload = { tool: 'mcp__logs__fetch', args: {}, result: input };
  const { stdout, stderr } = trc(['hook', 'hermes'], { home, input: JSON.stringify(payload) });
  assert.deepEqual([Boolean(refIn(stdout)), stderr], [true, '']);
});

test('a file that PowerShell saved as UTF-16 is read like any other', () => {
  const folder = scratch();
  put(join(folder, '.trc.json'), Buffer.from('\ufeff{"minChars": 9000}\r\n', 'utf16le'));
  assert.equal(loadConfiguration({}, folder).settings.minChars, 9000);
});
