import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const bin = join(root, 'bin/tool-result-compressor.mjs');

const scratchRoot = mkdtempSync(join(tmpdir(), 'trc-test-'));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new empty folder, removed when the test file ends. */
export const scratch = () => mkdtempSync(join(scratchRoot, 'dir-'));

/** An environment with none of the user's settings, whose state goes under `home`. */
export const bareEnv = (home = scratch()) => ({ PATH: process.env.PATH, HOME: home, TRC_HOME: join(home, 'trc') });

/** Runs the real bin. Calls that share a `home` share a store. */
export function trc(args, { input = '', home = scratch(), env = {}, cwd = home } = {}) {
  const options = { input, cwd, env: { ...bareEnv(home), ...env }, maxBuffer: 1 << 28, timeout: 120_000 };
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], options);
  return { status, signal, bytes: stdout, stdout: stdout.toString(), stderr: stderr.toString() };
}
