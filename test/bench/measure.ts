import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bareEnv, bin, scratch } from '../support/cli.ts';

export const HEAP_MIB = 768;
const DEADLINE_MS = 120_000;

// A process inherits the `maxRSS` of its parent, which holds the input. Linux also tells a process its own.
const REPORTER = String.raw`process.on('exit', () => {
  const fs = require('node:fs');
  const own = process.platform === 'linux' && /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'));
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const peakMiB = Math.round((own ? own[1] : maxRSS) / 1024);
  fs.writeSync(3, JSON.stringify({ peakMiB, cpuMs: (userCPUTime + systemCPUTime) / 1000 }));
});`;
const reporter = join(scratch(), 'reporter.cjs');
writeFileSync(reporter, REPORTER);

export function fileOf(text) {
  const file = join(scratch(), 'input');
  writeFileSync(file, text);
  return file;
}

/** Runs the real bin under a cap on heap and time, and gives its output, CPU time and peak memory. */
export function measure(args, home = scratch(), { node = process.execPath, isCapped = true } = {}) {
  const flags = [...(isCapped ? [`--max-old-space-size=${HEAP_MIB}`] : []), '--require', reporter];
  const { status, output } = spawnSync(node, [...flags, bin, ...args], {
    env: bareEnv(home),
    cwd: home,
    maxBuffer: 1 << 30,
    timeout: DEADLINE_MS,
    killSignal: 'SIGKILL',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  return { status, stdout: output[1], ...JSON.parse(output[3].toString() || '{}') };
}
