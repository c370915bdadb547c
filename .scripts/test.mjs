// Lists the test files itself: given a folder or a pattern, Node 20 finds no TypeScript tests and still exits 0.
// Each argument is part of a path, and picks the files that have it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from './install-tools.mjs';
import { filesIn } from './stamp.mjs';

const filters = process.argv.slice(2);
const files = filesIn(join(root, 'test'))
  .map((path) => join('test', path))
  .filter((path) => path.endsWith('.test.ts'))
  .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)));
const failure = files.length === 0 ? 'no test file found' : run(files);
if (failure) {
  console.error(failure);
  process.exitCode = 1;
}

/** Returns what went wrong, if anything did. */
function run(paths) {
  const folder = mkdtempSync(join(tmpdir(), 'trc-tap-'));
  const tap = join(folder, 'results.tap');
  const reporters = Object.entries({ spec: 'stdout', tap }).flatMap(([reporter, destination]) => [
    `--test-reporter=${reporter}`,
    `--test-reporter-destination=${destination}`,
  ]);
  try {
    const args = ['--import', 'tsx', '--test', '--test-concurrency=2', ...reporters, ...paths];
    if (spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status !== 0) return 'tests failed';
    // Node reports a file that declares no test as one passed test, under the file's name.
    const passed = readFileSync(tap, 'utf8').match(/^ *ok \d+ - .*$/gm) ?? [];
    return passed.some((line) => !/\.test\.ts$| # (?:SKIP|TODO)\b/.test(line)) ? undefined : 'no test ran';
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
