// A server that does what each request's `arguments` say, so that a test decides every byte of its output.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

if (process.argv.includes('--stubborn')) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}

for await (const line of createInterface(process.stdin)) {
  const { print = '', file, leaveChild, exit } = JSON.parse(line).params.arguments;
  if (leaveChild)
    spawn('sh', ['-c', 'while sleep 0.2; do echo || exit; done'], { stdio: ['ignore', 'inherit', 'ignore'] });
  await new Promise((resolve) => process.stdout.write(file ? readFileSync(file) : print, resolve));
  if (exit === 'killed') process.kill(process.pid, 'SIGKILL');
  if (exit !== undefined) process.exit(exit);
}
