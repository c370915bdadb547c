// node .scripts/test.mjs [--slow] [PART…]
// Runs the test files outside test/slow, or with --slow those in it. Each PART picks the files whose path has it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { bundleTests } from './bundle-tests.mjs';
import { root } from './install-tools.mjs';
import { BUILD, filesIn } from './stamp.mjs';

const { values, positionals: parts } = parseArgs({
  options: { slow: { type: 'boolean', default: false } },
  allowPositionals: true,
});
const files = filesIn(join(root, 'test'))
  .filter((path) => path.endsWith('.test.ts') && path.startsWith(`slow${sep}`) === values.slow)
  .map((path) => join('test', path))
  .filter((path) => parts.length === 0 || parts.some((part) => path.includes(part)));

const failure = files.length === 0 ? 'no test file found' : await run(files);
if (failure) {
  console.error(failure);
  process.exitCode = 1;
}

/** Returns what went wrong, if anything did. */
async function run(paths) {
  // An interrupt ends the tests. This process outlives it, to remove the bundles.
  process.on('SIGINT', () => {});
  const folder = mkdtempSync(`${BUILD}-test-`);
  const tap = join(folder, 'results.tap');
  const reporters = Object.entries({ spec: 'stdout', tap }).flatMap(([reporter, destination]) => [
    `--test-reporter=${reporter}`,
    `--test-reporter-destination=${destination}`,
  ]);
  // Node reads these certificates at every start, and no test uses the network.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  try {
    const flags = ['--test', `--test-concurrency=${availableParallelism()}`, ...reporters];
    // Source maps add an eighth to the time, so a run of every file goes without.
    const isMapped = parts.length > 0;
    const args = [...(isMapped ? ['--enable-source-maps'] : []), ...flags, ...(await bundleTests(paths, folder))];
    if (spawnSync(process.execPath, args, { cwd: root, env, stdio: 'inherit' }).status !== 0) {
      return isMapped ? 'tests failed' : 'tests failed; name a file after -- to get its lines in the source';
    }
    // Node reports a file that declares no test as one passed test, under the file's name.
    const passed = readFileSync(tap, 'utf8').match(/^ *ok \d+ - .*$/gm) ?? [];
    return passed.some((line) => !/\.test\.js$| # (?:SKIP|TODO)\b/.test(line)) ? undefined : 'no test ran';
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
