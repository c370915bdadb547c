import { join } from 'node:path';
import { hostNames } from '../../lib/hosts/index.ts';
import { calls } from '../hosts/calls.ts';
import { longLog } from '../hosts/samples.ts';
import { root } from '../support/cli.ts';
import { atMost } from './targets.ts';
import { nodeProcess, printTable, race } from './timing.ts';

const ROUNDS = 15;
/** Times `node -e 0`. */
const TARGETS = { installed: 1.35, command: 1.5 };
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
  const ratios = Object.entries(times).map(([name, time]) =>
    TARGETS[name] ? atMost(TARGETS[name], time / empty, `hook, ${host}, ${name}`) : (time / empty).toFixed(2),
  );
  rows.push([host, `${empty.toFixed(0)} ms`, ...ratios]);
}
const head = [
  'Host',
  '`node -e 0`',
  '1 KB, installed command',
  '1 KB, `trc hook`',
  '1 KB, installed command, with a config.json',
  '200 KB, installed command',
];
printTable('One hook call, as a whole process, in times `node -e 0`', head, rows);
