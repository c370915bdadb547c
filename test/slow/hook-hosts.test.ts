// What is particular to each host.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { afterTool, blocks, calls, codexTranscript, hook, postToolUse, totalsIn } from '../hosts/calls.ts';
import { FAILURE, logLine, longLog, refIn } from '../hosts/samples.ts';
import { bareEnv, scratch, trc } from '../support/cli.ts';
import { put, snapshot } from '../support/files.ts';

const log = longLog();
const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
const CUT = /original already cut by the host/;
const updated = (payload, options) => hook('claude-code', payload, options)?.hookSpecificOutput.updatedToolOutput;

test('claude-code: the full copy is read, its fields are dropped, and the saving counts against the preview', () => {
  const home = scratch();
  const persisted = { persistedOutputPath: put(join(home, 'full.txt'), log), persistedOutputSize: log.length };
  const { stdout, ...rest } = updated(
    postToolUse('Bash', { stdout: log.slice(0, 30_000), stderr: 'a note', ...persisted }),
    { home },
  );
  assert.deepEqual(rest, { stderr: 'a note' });
  assert.ok(stdout.includes(FAILURE) && !CUT.test(stdout));
  assert.equal(totalsIn(home).charsIn, 2250);
  assert.equal(trc(['restore', refIn(stdout)], { home }).stdout, log);
});

test('claude-code: a full copy that is gone, a link or a device is not read, and the header says so', () => {
  const link = join(scratch(), 'link');
  symlinkSync(put(join(scratch(), 'private.txt'), log), link);
  for (const persistedOutputPath of [join(scratch(), 'gone'), link, '/dev/null']) {
    const { stdout } = updated(postToolUse('Bash', { stdout: log.slice(0, 30_000), persistedOutputPath }));
    assert.ok(CUT.test(stdout) && !stdout.includes(FAILURE));
  }
});

test("claude-code: a path in a tool's text is followed only into the session's own folder", () => {
  const folder = scratch();
  const saved = (file) => {
    const notice = `Error: result (200,000 characters across 4,000 lines) exceeds maximum allowed tokens. Output has been saved to ${file}.\nFormat: Plain text\n`;
    return updated(postToolUse('mcp__logs__fetch', notice, { transcript_path: join(folder, 'session-1.jsonl') }));
  };
  const own = join(folder, 'session-1/tool-results');
  const secret = put(join(folder, 'private.txt'), log);
  assert.ok(saved(put(join(own, 'mcp-logs.txt'), log)).includes(FAILURE));
  symlinkSync(secret, join(own, 'link.txt'));
  for (const file of [secret, `${own}/../../private.txt`, join(own, 'link.txt')]) assert.equal(saved(file), undefined);
});

test('claude-code: MCP blocks share one budget, and an image keeps its place', () => {
  const [first, short, ...rest] = updated(
    postToolUse('mcp__logs__fetch', [image, ...blocks(...longLog(400).split('\n'))]),
  );
  assert.deepEqual([first, rest], [image, []]);
  assert.ok(short.text.includes(FAILURE));
});

test('claude-code: an exit code that the host does not vouch for is not stated', () => {
  assert.doesNotMatch(
    updated(postToolUse('Bash', { stdout: log, returnCodeInterpretation: 'Files differ' })).stdout,
    /exit \d/,
  );
});

const cutByCodex = `Warning: truncated output (original token count: 12500)\n\n${log.slice(0, 10_000)}…cut…${log.slice(-10_000)}`;
const codexShell = (item, more) => postToolUse('Bash', cutByCodex, { transcript_path: codexTranscript(item), ...more });

test('codex: the reply opens with the exit code, and uses the fuller text of the transcript', () => {
  const home = scratch();
  const reply = hook('codex', codexShell({ exit_code: 3, aggregated_output: longLog(1000) }), { home });
  assert.deepEqual(Object.keys(reply), ['continue', 'stopReason']);
  assert.match(reply.stopReason, /^Process exited with code 3\n/);
  assert.ok(reply.stopReason.includes(FAILURE) && !CUT.test(reply.stopReason));
  assert.equal(totalsIn(home).charsIn, cutByCodex.length);
});

test('codex: the header says when the transcript was cut too', () => {
  const recorded = `${log.slice(0, 32_000)}\n... command output truncated for persistence ...\n${log.slice(-32_000)}`;
  assert.match(hook('codex', codexShell({ exit_code: 0, aggregated_output: recorded })).stopReason, CUT);
});

test('codex: the reply is no longer than the output that the model asked for', () => {
  const tool_response = cutByCodex.slice(0, 5000);
  const payload = codexShell({ exit_code: 0, aggregated_output: longLog(1000) }, { tool_response });
  const { length } = hook('codex', payload, { env: { TRC_KEEP: 'unit', TRC_LOG_BUDGET_CHARS: '9000' } }).stopReason;
  assert.ok(length > 4000 && length <= 5000, `${length}`);
});

test('codex: in code mode, or with no exit code, nothing is replaced or counted', () => {
  const home = scratch();
  const payloads = [
    codexShell({ id: 'exec-1', exit_code: 3 }, { tool_use_id: 'exec-1' }),
    codexShell({ id: 'call_11', exit_code: 3 }),
    codexShell({ exit_code: null }),
    codexShell({}, { transcript_path: null }),
  ];
  for (const payload of payloads) assert.equal(hook('codex', payload, { home }), undefined);
  assert.equal(totalsIn(home).results, 0);
});

test('codex: with hooks in both scopes each answers, and the saving is counted once', () => {
  const home = scratch();
  const send = (scope) => hook('codex', calls.codex.shell(log), { home, flags: ['--scope', scope] });
  const first = send('project');
  assert.equal(totalsIn(home).results, 1);
  assert.equal(trc(['install', 'codex'], { home }).status, 0);
  hook('codex', calls.codex.compaction, { home });
  assert.deepEqual([send('user'), send('project')], [first, first]);
  assert.equal(totalsIn(home).results, 2);
});

test('codex: structured content is what is shortened, unless digits or an image would be lost', () => {
  const send = (response) => hook('codex', postToolUse('mcp__logs__fetch', response));
  const rows = Array.from({ length: 2000 }, (_, id) => ({ id, state: 'ready' }));
  assert.ok(
    JSON.parse(send({ content: blocks('2000 rows'), structuredContent: { rows } }).stopReason).rows.length < 2000,
  );
  assert.equal(send({ content: [], structuredContent: { rows, id: 2 ** 60 } }), undefined);
  assert.equal(send({ content: [image, ...blocks(log)] }), undefined);
});

test("a reply fits under the host's cut as the host counts it, and is counted once", () => {
  const wide = Array.from({ length: 600 }, (_, row) => `${row} "記録" \\ ${'語'.repeat(20 + (row % 7))}\n`).join('');
  const [home, env] = [scratch(), { TRC_BUDGET_CHARS: '12000', TRC_KEEP: '記録' }];
  const { stopReason } = hook('codex', calls.codex.shell(wide), { home, env });
  const bytes = Buffer.byteLength(stopReason);
  assert.ok(bytes > 6000 && bytes <= 9000, `${bytes} bytes`);
  assert.equal(totalsIn(home).results, 1);
  const { length } = hook('hermes', calls.hermes.shell(wide), { env }).result;
  assert.ok(length > 6000 && length <= 8000, `${length} characters`);
});

test("opencode: the full copy is read, and the host's remark and metadata stay", () => {
  const remark = '\n\n<shell_metadata>\nshell tool terminated command after exceeding timeout\n</shell_metadata>';
  const payload = calls.opencode.shell(`...output truncated...\n\n${log.slice(-20_000)}${remark}`);
  payload.output.metadata = { exit: 3, truncated: true, outputPath: put(join(scratch(), 'tool_1'), log) };
  const { output, metadata } = hook('opencode', payload);
  assert.ok(output.includes(FAILURE) && output.includes('exit 3') && output.endsWith(remark));
  assert.deepEqual(metadata, payload.output.metadata);
});

test("hermes: only the output changes, and the host's full copy is read", () => {
  const home = scratch();
  const fields = {
    output: longLog(400),
    exit_code: 2,
    error: null,
    full_output_path: put(join(home, 'full.log'), log),
  };
  const send = (result) =>
    JSON.parse(hook('hermes', { tool: 'terminal', result: JSON.stringify(result) }, { home }).result);
  const reply = send(fields);
  assert.deepEqual(reply, { ...fields, output: reply.output });
  assert.doesNotMatch(reply.output, CUT);
  assert.equal(trc(['restore', refIn(reply.output)], { home }).stdout, log);
  assert.match(send({ ...fields, full_output_path: join(home, 'gone') }).output, CUT);
});

test("copilot: a notice's file is read only in the temporary folder, and the saving counts against the notice", () => {
  const [home, temporary] = [scratch(), scratch()];
  const noticeOf = (folder, name = '1-copilot-tool-output-ab.txt') =>
    `Output too large to read at once (195.3 KB). Saved to: ${put(join(folder, name), log)}\nPreview`;
  const send = (notice) => hook('copilot', calls.copilot.shell(notice), { home, env: { TMPDIR: temporary } });
  const notice = noticeOf(temporary);
  const short = calls.copilot.textOf(send(notice));
  assert.ok(short.includes(FAILURE) && short.endsWith('\n<shellId: 0 completed with exit code 0>'));
  assert.equal(totalsIn(home).charsIn, notice.length);
  assert.deepEqual([send(noticeOf(home)), send(noticeOf(temporary, 'private.txt'))], [undefined, undefined]);
});

test("gemini: the reply file is private, keeps the host's tags, can be read whole, and is cleared later", () => {
  const payload = calls.gemini.shell(`${log}error: ${'x y '.repeat(700)}\nExit Code: 3`);
  const folder = join(payload.transcript_path, '../../trc-replies');
  const old = put(join(folder, 'old.txt'), '');
  utimesSync(old, 0, 0);
  const short = calls.gemini.textOf(hook('gemini', payload, { env: { TRC_MAX_LINE_CHARS: '5000' } }));
  assert.match(short, /^<untrusted_context>\nOutput: \[trc: .*exit 3/);
  assert.ok(short.endsWith('\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>'));
  assert.ok(short.split('\n').every((line) => line.length <= 2000));
  assert.deepEqual(
    Object.values(snapshot(folder)).map((entry) => entry.slice(0, 6)),
    ['100600'],
  );
});

test('an agent that may lack the tool is told a command that needs no PATH; without a shell it gets the original', () => {
  const home = scratch();
  const asAgent = (payload) => hook('claude-code', { ...payload, agent_id: 'a1', agent_type: 'runner' }, { home });
  const short = calls['claude-code'].textOf(asAgent(calls['claude-code'].shell(log)));
  const [, command] = /mcp__trc__restore ref=.*, or in the shell: (.* restore sha256:\w+)/.exec(short);
  const options = { env: { ...bareEnv(home), PATH: '' }, encoding: 'utf8' };
  assert.equal(spawnSync('/bin/sh', ['-c', command], options).stdout, log);
  assert.equal(asAgent(calls['claude-code'].shell(log, command)), undefined);
  assert.equal(asAgent(calls['claude-code'].mcp(log)), undefined);

  const payload = calls.gemini.shell(log);
  const subagents = afterTool(payload.tool_name, payload.tool_input, payload.tool_response.llmContent, {
    name: 'invoke_agent',
    args: {},
  });
  assert.equal(hook('gemini', subagents), undefined);
});

test('stats knows a shell result by its program alone, from a hook and from run, and not in the clear', () => {
  const home = scratch();
  const file = put(join(scratch(), 'build.log'), log);
  hook('claude-code', calls['claude-code'].shell(longLog(400), 'cd app && CI=1 ./gradlew private-task | tee x'), {
    home,
  });
  trc(['run', '--', '/bin/cat', file], { home });
  const { byTool } = JSON.parse(trc(['stats', '--json'], { home }).stdout);
  assert.deepEqual(byTool.map(({ tool }) => tool).sort(), ['cat', 'gradlew']);
  assert.doesNotMatch(JSON.stringify(snapshot(home)), /gradlew|private-task/);
});

test('hermes: restore pages fit under the cut and join to the original, also inside one line', () => {
  const home = scratch();
  const line = Array.from({ length: 400 }, (_, step) => logLine(step)).join(' ');
  const ref = refIn(hook('hermes', calls.hermes.mcp(line), { home }).result);
  let joined = '';
  for (let selector = {}; selector; ) {
    const { result } = hook('hermes', { restore: { ref, maxChars: 1e6, find: null, ...selector } }, { home });
    assert.ok(result.length <= 8000);
    // The first three lines and the last are the mark of untrusted text.
    const [page, trailer] = result.split('\n').slice(3, -1);
    joined += page;
    selector = trailer && { bytes: /bytes=(\d+:\d*)/.exec(trailer)[1] };
  }
  assert.equal(joined, line);
  assert.match(JSON.parse(hook('hermes', { restore: { ref: '../key' } }).result).error, /a ref is/);
});

for (const host of ['claude-code', 'codex']) {
  test(`${host}: guidance comes with a new context only, and only under a policy`, () => {
    const start = (source, ...flags) =>
      hook(host, { hook_event_name: 'SessionStart', session_id: 's', source }, { flags });
    const { hookSpecificOutput } = start('startup', '--policy', 'aggressive');
    assert.equal(hookSpecificOutput.hookEventName, 'SessionStart');
    assert.match(hookSpecificOutput.additionalContext, /aggressive.*mcp__trc__restore/);
    assert.deepEqual(start('compact', '--policy', 'aggressive'), { hookSpecificOutput });
    assert.equal(start('resume', '--policy', 'aggressive'), undefined);
    assert.equal(start('startup'), undefined);
  });
}
