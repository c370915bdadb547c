// Time and peak memory of run and restore on 100 MB, beside a process that only reads it.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bareEnv, bin, scratch } from '../support/cli.ts';
import { printTable } from './timing.ts';

const BYTES = 100e6;
const env = bareEnv();
const reporter = join(scratch(), 'peak.cjs');
writeFileSync(reporter, "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");

function measure(args, keepsOutput = false) {
  const start = performance.now();
  const stdio = ['ignore', keepsOutput ? 'pipe' : 'ignore', 'pipe'];
  const done = spawnSync(process.execPath, ['-r', reporter, ...args], { env, cwd: env.HOME, stdio, encoding: 'utf8' });
  if (done.status !== 0) throw new Error(`${args.join(' ')} exited ${done.status}: ${done.stderr}`);
  return { ms: performance.now() - start, peak: Number(/(\d+)\n$/.exec(done.stderr)[1]) / 1024, stdout: done.stdout };
}

const rows = [];
for (const [shape, ending] of Object.entries({ lines: '\n', 'one line': ' ' })) {
  const file = join(env.HOME, 'input.log');
  // A spawned process starts with its parent's peak, so the input is made by another.
  const unit = JSON.stringify(`compiling one more module of the application, with no warnings at all${ending}`);
  measure([
    '-e',
    `const b = Buffer.alloc(${BYTES}, ${unit}); b.write('NEEDLE', 9e7); fs.writeFileSync('input.log', b)`,
  ]);
  const reading = measure(['-e', "fs.createReadStream('input.log').resume()"]);
  const run = measure([bin, 'run', '--budget-chars', '4000', '--command', 'make', '--', 'cat', file], true);
  const restore = (...flags) => measure([bin, 'restore', /sha256:\w+/.exec(run.stdout)[0], ...flags]);
  const jobs = {
    run,
    restore: restore(),
    'restore --find': restore('--find', 'NEEDLE'),
    'restore --grep': restore('--grep', 'NEED[A-Z]+'),
  };
  for (const [name, { ms, peak }] of Object.entries(jobs)) {
    rows.push([`\`${name}\``, shape, (ms / reading.ms).toFixed(1), peak.toFixed(0)]);
  }
}
printTable('run and restore on 100 MB', ['command', 'input', 'time, as a multiple of reading it', 'peak MiB'], rows);
