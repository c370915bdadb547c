// What hosts send without us, as measured on each, and the results that are not ours to touch.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mainProgramOf } from '../../lib/engine/classify/command/label.ts';
import { commandInScript } from '../../lib/hosts/hook/trap.ts';
import { loadHost } from '../../lib/hosts/index.ts';
import { blocks, calls, postToolUse } from './calls.ts';
import { longLog } from './samples.ts';

const decode = async (name, payload) => (await loadHost(name)).decode(payload);
const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
const resource = (text) => ({ type: 'resource', resource: { uri: 'log://build', mimeType: 'text/plain', text } });

test("a saving counts against what is left after the host's own cut", async () => {
  const grep = (content) => postToolUse('Grep', { mode: 'content', content });
  const [shortLines, wide] = ['ab\n'.repeat(6000), `${'語'.repeat(49)}\n`.repeat(400)];
  const measured = [
    ['claude-code', calls['claude-code'].mcp(longLog(998)), 49_893],
    ['claude-code', calls['claude-code'].mcp(longLog(1004)), 2289],
    ['claude-code', postToolUse('mcp__logs__fetch', [image, ...blocks(longLog(1200))]), 60_217],
    ['claude-code', grep('x'.repeat(19_601)), 19_601],
    ['claude-code', grep('x'.repeat(20_357)), 2244],
    ['codex', calls.codex.mcp(longLog(1100)), 48_018],
    ['codex', calls.codex.mcp(wide), 16_258],
    ['opencode', calls.opencode.mcp(longLog(1100)), 51_570],
    ['opencode', calls.opencode.mcp(shortLines), 6377],
    ['opencode', calls.opencode.mcp(wide), 17_627],
    ['gemini', calls.gemini.mcp(longLog(1100)), 40_277],
  ];
  for (const [name, payload, sent] of measured) {
    const { hostChars } = (await decode(name, payload)).result;
    assert.ok(Math.abs(hostChars - sent) <= 0.02 * sent, `${name}: ${hostChars} for ${sent}`);
  }
});

test('the text of an embedded resource is shortened, and its address stays', async () => {
  const codex = (await decode('codex', postToolUse('mcp__logs__fetch', { content: [resource('OUTPUT')] }))).result;
  assert.deepEqual([codex.text, codex.reply('SHORT').stopReason], ['OUTPUT', 'Resources: ["log://build"]\nSHORT']);
  const { result } = await decode('opencode', {
    input: { tool: 'logs_fetch' },
    output: { content: [resource('A'), image, ...blocks('B')] },
  });
  assert.deepEqual([result.text, result.reply('SHORT').content], ['A\nB', [resource('SHORT'), image]]);
});

test("claude-code: a result with an image that the host cut is marked, and keeps the host's notice", async () => {
  const notice = '\n\n[OUTPUT TRUNCATED - exceeded 25000 token limit]\n\nThe tool output was truncated.';
  const { result } = await decode('claude-code', postToolUse('mcp__logs__fetch', [image, ...blocks('OUTPUT', notice)]));
  assert.deepEqual([result.text, result.wasCut], ['OUTPUT', true]);
  assert.deepEqual(result.reply('SHORT').hookSpecificOutput.updatedToolOutput, [image, ...blocks('SHORT', notice)]);
});

test("what a script reads, and a host's control tools, are left alone", async () => {
  const { input, output } = calls.opencode.mcp('OUTPUT');
  assert.equal((await decode('opencode', { input: { ...input, callID: 'call_0/1' }, output })).kind, 'ignored');
  for (const tool of ['tool_describe', 'tool_search', 'todo_list', 'delegate_task', 'skill_view', 'clarify']) {
    assert.equal((await decode('hermes', { tool, result: 'OUTPUT' })).kind, 'ignored', tool);
  }
  assert.equal((await decode('hermes', { tool: 'web_extract', result: 'OUTPUT' })).kind, 'result');
});

test('an agent with a tool list of its own may lack the restore tool', async () => {
  const cases = [
    ['claude-code', {}, false],
    ['claude-code', { agent_id: 'a1', agent_type: 'general-purpose' }, false],
    ['claude-code', { agent_id: 'a1', agent_type: 'Explore' }, true],
    ['claude-code', { agent_type: 'reviewer' }, true],
    ['opencode', { agent: 'build' }, false],
    ['opencode', { agent: 'explore' }, true],
    ['opencode', { agent: undefined }, true],
    ['hermes', { task: '5f0c' }, false],
    ['hermes', { task: 'sa-0-5f0c' }, true],
  ];
  for (const [name, more, expected] of cases) {
    const { result } = await decode(name, { ...calls[name].shell('OUTPUT'), ...more });
    assert.equal(result.mayLackRestoreTool, expected, `${name} ${JSON.stringify(more)}`);
  }
  const ofNoAgent = { ...calls.opencode.mcp('OUTPUT'), agent: undefined };
  assert.equal((await decode('opencode', ofNoAgent)).result.mayLackRestoreTool, true);
});

test("the trap finds the agent's command in the host's script", () => {
  const scriptOf = (word, stdin = ' < /dev/null') =>
    `source a.sh && { eval 'set -x' 2>/dev/null || :; } && eval ${word}${stdin} && pwd -P >| '/tmp/a b/cwd'`;
  assert.equal(commandInScript(scriptOf(`'echo "it'"'"'s" $HOME'`)), `echo "it's" $HOME`);
  assert.equal(commandInScript(scriptOf(`'cat <<EOF\n# a\nEOF'`, '')), 'cat <<EOF\n# a\nEOF');
  assert.equal(commandInScript(scriptOf(`'a && eval '"'"'b'"'"''`)), "a && eval 'b'");
  assert.equal(commandInScript(scriptOf('make')), 'make');
  assert.equal(commandInScript('make'), undefined);
});

test('a command is labelled by the base name of the program that does its work', () => {
  const labels = {
    'npm test 2>&1 | tail -50': 'npm',
    'cd app && export CI=1; /usr/bin/make -j4': 'make',
    'TOKEN=abc timeout 60 npx jest': 'jest',
    "bash -lc 'source .venv/bin/activate && python -m pytest'": 'pytest',
    'for f in a b; do cargo test $f; done': 'cargo',
    '"$RUNNER" test': undefined,
    'echo private words': undefined,
    'TOKEN= secret foo': undefined,
    'TOKEN=two words make': undefined,
    'TOKEN= /abc/def make': undefined,
    'sudo --user alice make': undefined,
    'echo a;hunter2': undefined,
    'CI= python3.12 a.py': 'python3.12',
    './scripts/deploy.sh prod': 'deploy.sh',
  };
  for (const [command, label] of Object.entries(labels)) assert.equal(mainProgramOf(command), label, command);
});
