import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { bareEnv, bin, scratch } from './cli.ts';

/** Runs Node without blocking, so that the test can serve or race it. `started` is given the child. */
export async function runNode(args, { input = '', home = scratch(), env = {}, started = (_child) => {} } = {}) {
  const child = spawn(process.execPath, args, { cwd: home, env: { ...bareEnv(home), ...env }, timeout: 120_000 });
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      printed[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  started(child);
  const [status, signal] = await once(child, 'close');
  return { status, signal, ...printed };
}

export const trcAsync = (args, options) => runNode([bin, ...args], options);
