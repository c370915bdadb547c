import { join } from 'node:path';
import { hostNames } from '../../lib/hosts/index.ts';
import { calls } from '../hosts/calls.ts';
import { longLog } from '../hosts/samples.ts';
import { root } from '../support/cli.ts';
import { nodeProcess, printTable, race } from './timing.ts';

const ROUNDS = 15;
const installed = join(root, '.build/cli/trc-hook.cjs');

const rows = [];
for (const host of hostNames) {
  const [small, large] = [longLog(20), longLog(4000)].map((output) => ({
    input: JSON.stringify(calls[host].shell(output)),
  }));
  const { empty, ...times } = await race(
    {
      empty: nodeProcess(['-e', '0']),
      installed: nodeProcess([installed, host], small),
      command: nodeProcess([join(root, 'bin/trc.cjs'), 'hook', host], small),
      configured: nodeProcess([installed, host], { ...small, settings: { logBudgetChars: 5000 } }),
      large: nodeProcess([installed, host], large),
    },
    ROUNDS,
  );
  rows.push([host, `${empty.toFixed(0)} ms`, ...Object.values(times).map((time) => `${(time / empty).toFixed(2)}×`)]);
}
const head = [
  'Host',
  '`node -e 0`',
  '1 KB, installed command (at most 1.35×)',
  '1 KB, `trc hook` (at most 1.5×)',
  '1 KB, installed command, with a config.json',
  '200 KB, installed command',
];
printTable('One hook call, as a whole process', head, rows);
