import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { bareEnv, bin, scratch } from '../support/cli.ts';
import { failingLog } from '../support/store.ts';

/** Runs a script whose `TRC_HOME` is on a file system of 1 MiB, which only it can see. */
function onSmallDisk(script) {
  const home = scratch();
  writeFileSync(join(home, 'input'), failingLog());
  const prelude = 'mkdir disk && mount -t tmpfs -o size=1m tmpfs disk || exit; trc() { "$NODE" "$BIN" "$@"; }';
  const env = { ...bareEnv(home), TRC_HOME: join(home, 'disk/trc'), NODE: process.execPath, BIN: bin };
  return spawnSync('unshare', ['-rm', 'sh', '-c', `${prelude}\n${script}`], { cwd: home, env, encoding: 'utf8' });
}

const skip = onSmallDisk('true').status !== 0 && 'no file system can be mounted here';

test('a full disk costs new refs and no old one, and reset frees it', { skip }, () => {
  const { stdout } = onSmallDisk(`
    ref=$(trc compress input | grep -o 'sha256:[0-9a-f]*')
    cat /dev/zero > disk/filler
    echo more | cat input - | trc compress | head -1
    trc restore "$ref" | cmp - input && echo restored
    echo "drafts: $(ls disk/trc/store/tmp)."
    trc reset
    head -c 5000 input | trc compress --budget-chars 1000 | head -1`);
  assert.match(stdout, /not recoverable: the disk is full.*\nrestored\ndrafts: \.\nForgot 1 original.*\n.*sha256:/);
});
