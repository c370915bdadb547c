import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../support/cli.ts';
import { put } from '../support/files.ts';
import { calls, hook } from './calls.ts';
import { longLog } from './samples.ts';

const hooksOf = (matcher, command = 'lint.sh') => ({
  hooks: { AfterTool: [{ matcher, hooks: [{ name: 'lint', command }] }] },
});

test("gemini: a result that another hook gets goes through, so that the hook's context is kept", () => {
  const cases = [
    ['settings.json', `// Mine\n${JSON.stringify(hooksOf('run_shell', 'sh //lint'))}`, false],
    ['extensions/lint/hooks/hooks.json', hooksOf(undefined), false],
    ['settings.json', hooksOf('write_file'), true],
    ['settings.json', hooksOf('*', 'node /opt/trc-hook.cjs gemini'), true],
    ['settings.json', { ...hooksOf('*'), hooksConfig: { disabled: ['lint'] } }, true],
  ];
  for (const [file, settings, isShortened] of cases) {
    const home = scratch();
    put(join(home, '.gemini', file), settings);
    assert.equal(
      hook('gemini', calls.gemini.shell(longLog(400)), { home }) !== undefined,
      isShortened,
      JSON.stringify(settings),
    );
  }
});
