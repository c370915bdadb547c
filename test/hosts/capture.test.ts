// The trap's program, with this process in the place of the shell, so that a test can act while it works.
import assert from 'node:assert/strict';
import { closeSync, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { shortenCapture } from '../../lib/hosts/hook/capture.ts';
import { bareEnv, scratch } from '../support/cli.ts';
import { put } from '../support/files.ts';
import { totalsIn } from './calls.ts';
import { longLog } from './samples.ts';

const log = longLog(400);
const skip = !existsSync('/proc/self/fd') && 'there is no /proc';

/** Calls `meanwhile` with the shell's descriptor on each turn of the event loop, until the program is done. */
async function captured(meanwhile) {
  const home = scratch();
  for (const name of Object.keys(process.env)) if (name.startsWith('TRC_')) delete process.env[name];
  Object.assign(process.env, bareEnv(home));
  const capture = put(join(home, 'task.output'), log);
  const output = openSync(capture, 'a');
  let turn = setImmediate(function eachTurn() {
    meanwhile(output);
    turn = setImmediate(eachTurn);
  });
  await shortenCapture({ hostName: 'claude-code', folder: home, exitCode: 3, shell: process.pid, capture });
  clearImmediate(turn);
  closeSync(output);
  return { text: readFileSync(capture, 'utf8'), results: totalsIn(home).results };
}

test('a file that stays as it was is overwritten', { skip }, async () => {
  const { text, results } = await captured(() => {});
  assert.deepEqual([text.slice(0, 6), results], ['[trc: ', 1]);
});

test('a file that grows while its original is stored is left whole, and no saving is counted', { skip }, async () => {
  let late = '';
  const { text, results } = await captured((output) => {
    late += '.';
    writeSync(output, '.');
  });
  assert.deepEqual([text, results], [log + late, 0]);
});
