import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratch } from '../../support/cli.ts';
import { copyPackage, put } from '../../support/files.ts';
import { FAILURE, longDiff, longLog, sourceFile } from '../samples.ts';
import { startModel } from './model.ts';

/** A throwaway home with a project, a copy of our package and one host's settings. Its MCP server may be behind our proxy. */
export function createStage(driver, hostsFolder, { isProxied = false } = {}) {
  const folder = scratch();
  const [home, copy, tools] = [join(folder, "a user's home"), join(folder, "a user's packages"), join(folder, 'tools')];
  const project = join(home, 'project');
  const bin = copyPackage(copy);
  const files = {
    'first.out': longLog(4000),
    'second.out': longLog(4002),
    'third.out': longLog(4004),
    'medium.out': longLog(400),
    'fourth.out': longLog(380),
    'fifth.out': longLog(382),
    'sixth.out': longLog(384),
    // A failure of their own, or they would be compared with an MCP result that shares it.
    'seventh.out': longLog(386).replace(FAILURE, 'ERROR: the index is locked'),
    'eighth.out': longLog(388).replace(FAILURE, 'ERROR: the index is locked'),
    'large.out': longLog(1200),
    'failed.out': longLog(1600),
    'hits.out': longLog(480),
    'pictured.out': longLog(4006),
    'short-lines.out': 'ok\n'.repeat(6000),
    'wide.out': `${'語'.repeat(49)}\n`.repeat(400),
  };
  for (const [name, content] of Object.entries({
    ...files,
    'change.out': longDiff,
    'limits.js': sourceFile,
    'small.js': sourceFile.slice(0, 8000),
  }))
    put(join(project, name), content);
  // OpenCode can lose the end of a burst when the process exits at once.
  const { printing = 'cat "$1.out"' } = driver;
  put(join(project, 'build'), `#!/bin/sh\n${printing}\nsleep 0.3\nexit "$2"\n`, { mode: 0o755 });
  mkdirSync(tools);
  symlinkSync(driver.needsNewNode ? process.env.NEW_NODE : process.execPath, join(tools, 'node'));
  mkdirSync(join(folder, 'tmp'));

  // The store is moved and has a key, so a restore works only if the host passes these variables to the server.
  const store = { TRC_HOME: join(folder, 'state'), TRC_KEY: 'c0ffee00'.repeat(8) };
  const env = {
    PATH: `${tools}:/usr/bin:/bin`,
    HOME: home,
    PWD: project,
    TMPDIR: join(folder, 'tmp'),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ...(!isProxied && store),
  };
  const program = join(hostsFolder, 'node_modules/.bin', driver.program);
  const server = join(import.meta.dirname, 'log-server.mjs');
  driver.configure({ home, project, serverArgs: isProxied ? [bin, 'proxy', '--', 'node', server] : [server] });
  const trc = (...args) => spawnSync(process.execPath, [bin, ...args], { env, cwd: project, encoding: 'utf8' });
  const credited = () => {
    const { charsIn, charsOut } = JSON.parse(trc('stats', '--json').stdout).totals;
    return charsIn - charsOut;
  };

  return {
    home,
    project,
    trc,
    async install(...args) {
      const { status, stderr } = trc('install', ...args);
      assert.equal(status, 0, stderr);
      await driver.approve?.({ home, project, program, env });
    },
    removeProgram: () => rmSync(copy, { recursive: true }),
    /**
     * Runs the host through the steps. Resolves to what the model received for each, to all its requests, and with
     * `countsSavings` to the characters that `stats` credited to each step.
     */
    async play(calls, { env: moreEnv, args: moreArgs = [], lastArgs = [], countsSavings = false } = {}) {
      const credits = [];
      const steps = Object.entries({ ...calls, end: undefined }).map(([name, call]) => ({
        name,
        call(received) {
          if (countsSavings) credits.push(credited());
          return typeof call === 'function' ? call(received) : call;
        },
      }));
      const model = await startModel(driver.api, steps);
      const launch = driver.launch(model.url, home);
      const options = {
        cwd: project,
        env: { ...env, ...launch.env, ...moreEnv },
        stdio: ['ignore', 'ignore', 'pipe'],
        timeout: 400_000,
      };
      const host = spawn(program, [...moreArgs, ...launch.args, ...lastArgs], options);
      const [errors, [status]] = await Promise.all([text(host.stderr), once(host, 'exit')]).finally(model.stop);
      assert.equal(status, 0, errors);
      const names = Object.keys(calls);
      // A compaction may take the result of the call that filled the context.
      const isOwed = (name) => name !== 'endOfSubagent' && !calls[name]?.fillsContext;
      const unanswered = names.filter((name) => isOwed(name) && !(name in model.received));
      assert.deepEqual(unanswered, [], errors);
      return { ...model, saved: Object.fromEntries(names.map((name, at) => [name, credits[at + 1] - credits[at]])) };
    },
  };
}
