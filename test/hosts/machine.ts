import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, scratch } from '../support/cli.ts';
import { put } from '../support/files.ts';

/** A throwaway home, project and PATH. Our own state is kept apart, so that the home holds only what hosts see. */
export function machine(files = {}, moreEnv = {}) {
  const folder = scratch();
  const [home, tools, state] = [join(folder, `a user's "home"`), join(folder, 'tools'), join(folder, 'state')];
  const project = join(home, 'project');
  for (const made of [project, tools]) mkdirSync(made, { recursive: true });
  for (const [name, content] of Object.entries(files)) put(join(home, name), content);
  const env = { PATH: tools, HOME: home, TRC_HOME: state, ...moreEnv };

  const attempt = (args, program = bin) =>
    spawnSync(process.execPath, [program, ...args], { env, cwd: project, encoding: 'utf8' });
  const run = (args, program) => {
    const { status, stdout, stderr } = attempt(args, program);
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' }, stdout);
    return stdout;
  };
  const read = (name) => readFileSync(join(home, name), 'utf8');
  return { folder, home, project, tools, state, env, attempt, run, read, json: (name) => JSON.parse(read(name)) };
}
