// The installed plugins: that of Hermes in real Python against a stand-in, that of OpenCode in Node.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { parse as parseYaml } from 'yaml';
import { restoreSignature } from '../../lib/operations/restore-tool.ts';
import { calls } from '../hosts/calls.ts';
import { machine } from '../hosts/machine.ts';
import { FAILURE, logLine, longLog, refIn } from '../hosts/samples.ts';
import { root } from '../support/cli.ts';
import { copyPackage, put } from '../support/files.ts';

const log = longLog(400);
const python = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).stdout?.trim();

function installed(host) {
  const found = machine();
  const copy = join(found.home, 'packages é');
  found.run(['install', host, '--policy', 'balanced'], copyPackage(copy));
  const program = join(copy, '.build/cli/trc-hook.cjs');
  const output = (command, args, input) => {
    const { status, stdout, stderr } = spawnSync(command, args, {
      input: JSON.stringify(input),
      env: found.env,
      cwd: found.project,
      encoding: 'utf8',
      timeout: 60_000,
    });
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
    return JSON.parse(stdout);
  };
  const breakages = [
    () => put(program, 'console.log("{garbage")'),
    () => put(program, 'console.log(\'{"result": 1, "output": 1}\')'),
    () => put(program, 'setInterval(() => {}, 1000)'),
    () => rmSync(program),
  ];
  return { ...found, output, breakages };
}

describe('the Hermes plugin', { skip: !python && 'python3 is missing' }, () => {
  const PLUGIN = '.hermes/plugins/tool-result-compressor';
  const hermes = () => {
    const found = installed('hermes');
    const args = [join(root, 'test/hosts/hermes_stand_in.py'), join(found.home, PLUGIN, '__init__.py')];
    return { ...found, play: (script) => found.output(python, args, script) };
  };
  const terminal = calls.hermes.shell(log);

  test('registers what its manifest declares, and the guidance', () => {
    const { play, read } = hermes();
    const { middleware, tools, sections } = play({});
    const manifest = parseYaml(read(`${PLUGIN}/plugin.yaml`));
    assert.deepEqual([middleware, Object.keys(tools)], [manifest.provides_middleware, manifest.provides_tools]);
    assert.deepEqual(Object.keys(tools.restore_result.parameters.properties), Object.keys(restoreSignature.options));
    assert.match(sections['tool-result-compressor'], /trc, balanced.*restore_result/);
  });

  test('shortens a result, and restores a part of it unshortened', () => {
    const { play } = hermes();
    const { output, exit_code } = JSON.parse(play({ calls: [terminal] }).results[0]);
    assert.ok(exit_code === 0 && output.includes(FAILURE) && !output.includes(logLine(100)));
    const [page] = play({ calls: [{ tool: 'restore_result', args: { ref: refIn(output), lines: '51:190' } }] }).results;
    assert.equal(page, `${log.split('\n').slice(50, 190).join('\n')}\n`);
  });

  test("leaves a script's call, a file read, a dict, None and an exception as they are", () => {
    const untouched = [
      { ...terminal, id: '' },
      { tool: 'read_file', result: log },
      { tool: 'vision', result: { content: [log] } },
      { tool: 'a', result: null },
    ];
    const { results } = hermes().play({ calls: [...untouched, { tool: 'a', raises: 'no such key' }] });
    assert.deepEqual(results, [...untouched.map(({ result }) => result), { raised: 'no such key' }]);
  });

  test('gives the original when our program talks nonsense, hangs or is gone', () => {
    const { play, breakages } = hermes();
    for (const breakIt of breakages) {
      breakIt();
      const { results } = play({ timeout: 0.5, calls: [terminal, { tool: 'restore_result' }] });
      assert.equal(results[0], terminal.result);
      assert.match(JSON.parse(results[1]).error, /trc doctor/);
    }
  });
});

describe('the OpenCode plugin', () => {
  const driver = `
    const { plugin, steps } = JSON.parse(fs.readFileSync(0, 'utf8'));
    const load = async (copy) => Object.values(await import('data:text/javascript,' + encodeURIComponent(plugin + '//' + copy)))[0]({});
    const copies = [await load('user'), await load('project')];
    for (const [name, input, output] of steps) for (const hooks of copies) await hooks[name](input, output);
    console.log(JSON.stringify(steps.map((step) => step[2])));`;
  const opencode = () => {
    const found = installed('opencode');
    const plugin = found.read('.config/opencode/plugins/trc.js');
    const args = ['-e', `(async () => {${driver}})()`];
    const play = (steps, timeout = 8000) =>
      found.output(process.execPath, args, { plugin: plugin.replace('= 8000', `= ${timeout}`), steps });
    return { ...found, play };
  };
  const after = ({ input, output }) => ['tool.execute.after', input, output];
  const shell = calls.opencode.shell(log);

  test('loaded in both scopes, it shortens each result once, guides once, and passes a compaction on', () => {
    const [, first, repeat, , again, tool, prompt, empty] = opencode().play([
      ['chat.params', { sessionID: 'session-1', agent: 'build' }],
      after(shell),
      after(shell),
      ['event', { event: calls.opencode.compaction }],
      after(shell),
      after(calls.opencode.mcp(longLog(402))),
      ['experimental.chat.system.transform', {}, { system: ['host'] }],
      after({ input: { tool: 'a' } }),
    ]);
    assert.ok(first.output.includes(FAILURE) && !first.output.includes('as earlier'));
    assert.match(repeat.output, /as earlier in this session/);
    assert.deepEqual(again, first);
    assert.match(tool.content[0].text, /^\[trc: kept/);
    assert.match(prompt.system.join('\n'), /^host\nTool use \(trc, balanced\)[^\n]+$/);
    assert.equal(empty, null);
  });

  test('gives the original when our program talks nonsense, hangs or is gone', () => {
    const { play, breakages } = opencode();
    for (const breakIt of breakages) {
      breakIt();
      assert.deepEqual(play([after(shell)], 500), [shell.output]);
    }
  });
});
