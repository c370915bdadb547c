// Peak memory of run and restore on 100 MB.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../support/cli.ts';
import { realLog } from './logs.ts';
import { measure } from './measure.ts';
import { printTable } from './timing.ts';

const BYTES = 1e8;
const oneLine = join(scratch(), 'one-line.log');
writeFileSync(
  oneLine,
  Buffer.alloc(BYTES, 'compiling one more module, with no warnings at all ').fill('exit code 100', 9e7, 9e7 + 13),
);

const rows = [];
for (const [shape, file] of Object.entries({ 'real CI logs': realLog(BYTES), 'one line': oneLine })) {
  const home = scratch();
  const run = measure(['run', '--command', 'make', '--', 'cat', file], home);
  const restore = (...flags) => measure(['restore', /sha256:\w+/.exec(run.stdout)[0], ...flags], home);
  const jobs = [run, restore(), restore('--find', 'exit code 100'), restore('--grep', 'exit code 10+')];
  if (jobs.some(({ status, stdout }) => status !== 0 || stdout.length === 0))
    throw new Error(`a job failed on ${shape}`);
  rows.push([shape, ...jobs.map(({ peakMiB }) => peakMiB)]);
}
printTable('Peak MiB on 100 MB', ['input', '`run`', '`restore`', '`restore --find`', '`restore --grep`'], rows);
