// macOS has no /proc and no `timeout`. This runs the trap's own tests in a mount namespace that lacks both.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratch } from '../support/cli.ts';
import { put } from '../support/files.ts';

const namespace = process.getuid?.() === 0 ? ['--mount'] : ['--mount', '--map-root-user'];
// conda's Node finds its own libraries through /proc, and so does not start without it.
const trial = [...namespace, 'sh', '-c', 'mount -t tmpfs none /proc && "$0" -e 0', process.execPath];
const canHide = existsSync('/usr/bin/lsof') && spawnSync('unshare', trial).status === 0;
const skip = !canHide && 'it needs lsof, unshare and a Node that starts without /proc';

test('the exit trap passes its tests with /proc hidden', { skip }, () => {
  const folder = scratch();
  const real = join(folder, 'lsof');
  copyFileSync('/usr/bin/lsof', real);
  // The lsof of macOS asks the kernel. That of Linux reads /proc, so it alone gets to see it.
  const seeing = `#!/bin/sh\nexec /usr/bin/unshare --mount /bin/sh -c '/bin/umount /proc && exec "$0" "$@"' ${real} "$@"\n`;
  const hide = [
    `mount --bind ${put(join(folder, 'seeing'), seeing, { mode: 0o755 })} /usr/bin/lsof`,
    'mount --bind /dev/null /usr/bin/timeout',
    'mount -t tmpfs none /proc',
    'test ! -e /proc/self',
    'exec "$@"',
  ];
  const tests = [process.execPath, '--import', 'tsx', '--test-reporter=tap', 'test/slow/trap.test.ts'];
  const options = { cwd: root, env: { PATH: process.env.PATH }, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(
    'unshare',
    [...namespace, 'sh', '-c', hide.join(' && '), 'sh', ...tests],
    options,
  );
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /^ *ok \d+ - a failure is shortened/m);
});
