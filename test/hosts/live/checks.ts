// What the model receives from each real host. `main.ts` runs this file with no network.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { FAILURE, logLine, longDiff, longLog, refIn, sourceFile } from '../samples.ts';
import { drivers } from './drivers.ts';
import { createStage } from './stage.ts';

assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'run this file through "npm run test:hosts"');
const [hostsFolder, ...names] = process.argv.slice(2);

function assertShortened(text, { mayBeCut = false } = {}) {
  assert.ok(text.length < 5000 && refIn(text), text.slice(0, 600));
  assert.ok(text.includes(mayBeCut ? 'already cut by the host' : FAILURE), text);
}

for (const name of names) {
  const driver = drivers[name];
  const { shell, read, mcp, cutsBeforeHooks: mayBeCut } = driver;

  test(name, async (t) => {
    const stage = createStage(driver, hostsFolder);
    await stage.install(name, '--policy', 'balanced', ...(driver.installFlags ?? []));
    const { received, requests } = await stage.play({
      passing: shell('build first 0'),
      failing: shell('build second 3'),
      medium: shell('build medium 4'),
      restore: ({ failing }) => mcp('trc', 'restore', { ref: refIn(failing), lines: '100:400' }),
      repeat: shell('build first 0'),
      tool: mcp('logs', 'fetch', { name: 'third.out' }),
      diff: shell('build change 0'),
      failingDiff: shell('build change 1'),
      shellRead: shell('cat limits.js'),
      read: read(join(stage.project, 'limits.js')),
      denied: shell('touch denied'),
    });

    await t.test('a passing command of 200 KB arrives short, with its error and status', () => {
      assertShortened(received.passing, { mayBeCut });
      assert.match(received.passing, /\bexit 0\b/);
    });
    await t.test('a failing command of 200 KB arrives short, with its error and status', () => {
      assertShortened(received.failing, { mayBeCut });
      assert.match(received.failing, /\bexit 3\b/);
    });
    await t.test('a failing command of 20 KB keeps its error on every host', () => {
      assertShortened(received.medium);
      assert.match(received.medium, /\bexit 4\b/);
    });
    await t.test('a restore returns a line that was left out, and is not shortened again', () => {
      assert.ok(!received.failing.includes(logLine(150)));
      assert.ok(
        received.restore.includes(Array.from({ length: 100 }, (_, step) => logLine(100 + step)).join('\n')),
        received.restore,
      );
    });
    await t.test('a repeat arrives as a notice', () => {
      assert.ok(received.repeat.length <= 450, received.repeat);
      assert.match(received.repeat, /as earlier in this session/);
      assert.equal(refIn(received.repeat), refIn(received.passing));
    });
    await t.test("another server's result of 200 KB arrives short", () => assertShortened(received.tool));
    await t.test('a diff and a file read arrive unchanged', () => {
      assert.ok(received.diff.includes(longDiff.trim()));
      assert.equal(refIn(received.failingDiff), undefined);
      assert.ok(received.shellRead.includes(sourceFile.trim()));
      for (const line of sourceFile.split('\n')) assert.ok(received.read.includes(line), line);
    });
    await t.test('a denied command is still denied', () => {
      assert.ok(!existsSync(join(stage.project, 'denied')));
      assert.match(received.denied, /denied|forbid|reject|prevents/i);
    });
    await t.test('the guidance arrives, once', () =>
      assert.equal(requests.at(-1).split('Tool use (trc, balanced)').length, 2),
    );
    await t.test('doctor is content, and has seen the calls', () => {
      const { status, stdout } = stage.trc('doctor');
      assert.equal(status, 0, stdout);
      assert.match(stdout, /last call: 20.*\n {2}last error: none/);
    });

    if (name === 'claude-code') {
      await t.test('the trap works in zsh', { skip: !existsSync('/usr/bin/zsh') && 'zsh is missing' }, async () => {
        const { received } = await stage.play(
          { failing: shell('echo zsh $ZSH_VERSION; build second 3') },
          { SHELL: '/usr/bin/zsh' },
        );
        assertShortened(received.failing);
        assert.match(received.failing, /^Exit code 3\n.*\nzsh \d/);
      });
    }

    await t.test('with our program removed, the original arrives', async () => {
      stage.removeProgram();
      const { received } = await stage.play({ passing: shell('build medium 0'), failing: shell('build medium 3') });
      assert.ok(received.passing.includes(longLog(400).trim()));
      assert.ok(received.failing.includes(logLine(50)) && received.failing.includes(logLine(400)));
      assert.equal(refIn(received.failing), undefined);
    });
  });

  if (driver.script) {
    test(`${name} in code mode: the original arrives, and no saving is counted`, async () => {
      const stage = createStage(driver, hostsFolder);
      await stage.install(name);
      const { received } = await stage.play({ script: driver.script('build medium 3') });
      assert.ok(received.script.includes(longLog(400)));
      assert.equal(JSON.parse(stage.trc('stats', '--json').stdout).totals.results, 0);
      assert.match(stage.trc('doctor').stdout, /last call: .*code mode/);
    });
  }
}
