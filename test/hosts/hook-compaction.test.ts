// The index after a compaction, on the hosts with command hooks.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { commandIn, readConversation } from '../../lib/history/conversation.ts';
import { transcripts } from '../../lib/hosts/transcripts.ts';
import { scratch, trc } from '../support/cli.ts';
import { put } from '../support/files.ts';
import { calls, hook } from './calls.ts';
import {
  afterCompaction,
  finishedItem,
  linesOf,
  recordsOf,
  recordsOfCall,
  responseItem,
  transcriptOf,
} from './hook-transcripts.ts';
import { longLog, refIn } from './samples.ts';

const PAYOUT = 'po_1Nq8xK2eZvKYlo2C';
const SESSION = [
  { command: 'git commit -m Notes', text: '[main be6a1d8] Notes\n 1 file changed, 20 insertions(+)', exitCode: 0 },
  { command: './create-payout', text: `{"id":"${PAYOUT}","status":"pending"}`, exitCode: 0 },
  { command: 'cat notes.txt', text: 'The harbour gate opens at dawn.', exitCode: 0 },
  { command: 'make', text: 'make: *** [all] Error 1', exitCode: 2 },
];

function read(host, records) {
  const { tidy, visit } = transcripts[host];
  const { texts, said } = readConversation(
    tidy(records),
    (record, visitor) => void visit(record, visitor),
    assert.ifError,
  );
  const results = texts.map(({ input, text, exitCode }) => ({ command: commandIn(input), text, exitCode }));
  return { texts, said, results };
}

const indexAt = (host, file, { more, ...options } = {}) =>
  hook(host, afterCompaction(file, more), options)?.hookSpecificOutput.additionalContext;
const lastError = (home, host) => readFileSync(join(home, 'trc/activity', `${host}.error`), 'utf8');

for (const host of Object.keys(recordsOfCall)) {
  test(`${host}: a result is read bare, with its command and exit code, among lines of any other kind`, () => {
    const odd = [undefined, null, 7, 'text', [], {}, { type: 'response_item' }, { type: 'event_msg', payload: {} }];
    assert.deepEqual(read(host, [...odd, ...recordsOf(host, SESSION), ...odd]).results, SESSION);
  });
}

for (const host of ['claude-code', 'codex']) {
  test(`${host}: the hooks of two scopes give one index, whose ref finds a file read`, () => {
    const [home, file] = [scratch(), transcriptOf(recordsOf(host, SESSION))];
    const index = indexAt(host, file, { home });
    assert.match(index, new RegExp(`Not settled.*${PAYOUT}.*Failed.*exit 2.*Made.*be6a1d8`, 's'));
    assert.equal(indexAt(host, file, { home, flags: ['--scope', 'project'] }), undefined);
    assert.match(trc(['restore', refIn(index), '--query', 'harbour'], { home }).stdout, /opens at dawn/);
  });

  test(`${host}: a transcript that we cannot read gives the guidance alone, and leaves the reason for doctor`, () => {
    for (const [file, why] of [
      [join(scratch(), 'missing.jsonl'), /transcript cannot be opened/],
      [transcriptOf([{ kind: 'of a later version' }]), /transcript holds no conversation/],
    ]) {
      const home = scratch();
      assert.match(indexAt(host, file, { home, flags: ['--policy', 'balanced'] }), /^Tool use [^\n]*$/);
      assert.match(lastError(home, host), why);
    }
  });
}

test('the index and the guidance stay under the cut of the host, whatever the setting, and 0 turns the index off', () => {
  const text = Array.from({ length: 2000 }, (_, at) => `src/ledger/shard_${at}.ts`).join('\n');
  const file = transcriptOf(recordsOf('codex', [{ command: 'ls', text }]));
  const withSetting = (compactionIndexChars, flags) => {
    const home = scratch();
    put(join(home, 'trc/config.json'), { compactionIndexChars });
    return indexAt('codex', file, { home, flags });
  };
  const size = Buffer.byteLength(withSetting(50_000, ['--policy', 'aggressive']));
  assert.ok(size > 9000 && size < 10_000, `${size} bytes`);
  assert.equal(withSetting(0), undefined);
});

test("claude-code: copies of a message, a subagent's records and the host's own words do not count", () => {
  const records = recordsOf('claude-code', SESSION);
  const user = (content, more) => ({ type: 'user', message: { role: 'user', content }, ...more });
  const { results, said } = read('claude-code', [
    user('Fix ledger.ts'),
    ...recordsOf(
      'claude-code',
      SESSION.with(2, { ...SESSION[2], text: `${SESSION[2].text}\n\n<system-reminder>\nMind.\n</system-reminder>` }),
    ),
    { type: 'api-request-blob', message: records[1].message },
    user('HOST summary', { isCompactSummary: true }),
    user('HOST caveat', { isMeta: true }),
    user('<task-notification>HOST</task-notification>'),
    { type: 'attachment', attachment: { type: 'hook_additional_context', content: ['HOST index'] } },
    ...records.slice(-2),
    ...recordsOfCall['claude-code'](SESSION[0], 'other').map((record) => ({ ...record, isSidechain: true })),
  ]);
  assert.deepEqual(results, SESSION);
  assert.equal(said[0], 'Fix ledger.ts');
  assert.doesNotMatch(said.join(), /HOST/);
});

test('claude-code: a subagent gets the index of its own transcript, with a command if it may lack the tool', () => {
  const file = transcriptOf(recordsOf('claude-code', [SESSION[0]]));
  const own = recordsOf('claude-code', [SESSION[1]]).map((record) => ({ ...record, isSidechain: true }));
  put(file.replace('.jsonl', '/subagents/agent-a1.jsonl'), linesOf(own));
  const ofAgent = (agent_type) => indexAt('claude-code', file, { more: { agent_id: 'a1', agent_type } });
  assert.match(ofAgent('Explore'), new RegExp(`in the shell: .* restore REF .*${PAYOUT}`, 's'));
  assert.doesNotMatch(ofAgent('general-purpose'), /be6a1d8|in the shell/);
});

test('claude-code: a fork gets no second guidance', () => {
  const flags = ['--policy', 'balanced'];
  assert.equal(hook('claude-code', afterCompaction('', { source: 'fork' }), { flags }), undefined);
});

test("codex: a script's calls count once each, and what else it printed stays", () => {
  const script = (id, ending, call, printed) => [
    responseItem({ type: 'custom_tool_call', call_id: id, name: 'exec', input: 'text(await tools.run())' }),
    call,
    responseItem({
      type: 'custom_tool_call_output',
      call_id: id,
      output: [`Script ${ending}\nWall time 0.1 seconds\nOutput:\n`, printed].map((text) => ({
        type: 'input_text',
        text,
      })),
    }),
  ];
  const ran = (at) => recordsOfCall.codex(SESSION[at], `exec-${at}`)[1];
  const result = { content: [{ type: 'text', text: 'Refused.' }], isError: true };
  const refused = finishedItem({
    type: 'McpToolCall',
    id: 'exec-9',
    server: 'bank',
    tool: 'pay',
    status: 'failed',
    result,
  });
  const { results, texts } = read('codex', [
    ...script('a', 'completed', ran(0), SESSION[0].text),
    ...script('b', 'completed', ran(1), JSON.stringify({ exit_code: 0, output: SESSION[1].text })),
    ...script('c', 'failed', refused, 'Script error:\nError: no'),
  ]);
  assert.deepEqual(results.slice(0, 2), SESSION.slice(0, 2));
  assert.deepEqual(
    texts.slice(2).map(({ tool, text, failed }) => [tool, text, failed]),
    [
      ['mcp__bank__pay', 'Refused.', true],
      ['exec', 'Script error:\nError: no', true],
    ],
  );
});

test("codex: a slow command's end belongs to its start, and the host's words and copies do not count", () => {
  const exchange = (call_id, name, input, output) => [
    responseItem({ type: 'function_call', call_id, name, arguments: JSON.stringify(input) }),
    responseItem({ type: 'function_call_output', call_id, output }),
  ];
  const message = (role, text) => responseItem({ type: 'message', role, content: [{ type: 'input_text', text }] });
  const started = exchange(
    'a',
    'exec_command',
    { cmd: 'make' },
    'Chunk ID: 44da71\nProcess running with session ID 59\nOutput:\none',
  );
  const { results, said } = read('codex', [
    message('user', '<environment_context>HOST</environment_context>'),
    ...started,
    { type: 'compacted', payload: { message: 'HOST', replacement_history: started.map(({ payload }) => payload) } },
    message('developer', '[trc: index of HOST]'),
    ...exchange('b', 'write_stdin', { session_id: 59 }, 'Process exited with code 2\n[trc: kept 1 of 9 lines]'),
  ]);
  assert.deepEqual(results, [
    { command: 'make', text: 'one', exitCode: undefined },
    { command: 'make', text: '[trc: kept 1 of 9 lines]', exitCode: 2 },
  ]);
  assert.doesNotMatch(said.join(), /HOST/);
});

test("copilot: later output belongs to its command, without what hooks added, and a subagent's does not count", () => {
  const [asked, started] = recordsOfCall.copilot({ command: 'make', text: '' }, 'a');
  const done = (toolCallId, content) => ({
    type: 'tool.execution_complete',
    data: { toolCallId, success: true, result: { content } },
  });
  const added = '\n\nTool "read_bash" succeeded. Additional guidance from postToolUse hooks:\n[trc: index of 1]';
  const { results } = read('copilot', [
    asked,
    started,
    done('a', '<command started in background with shellId: 7>'),
    ...recordsOfCall.copilot(SESSION[0], 'other').map((event) => ({ ...event, agentId: 'a1' })),
    { type: 'tool.execution_start', data: { toolCallId: 'b', toolName: 'read_bash', arguments: { shellId: '7' } } },
    done('b', `two\n<shellId: 7 completed with exit code 4>${added}`),
  ]);
  assert.deepEqual(results.slice(1), [{ command: 'make', text: 'two', exitCode: 4 }]);
});

for (const success of [true, false]) {
  test(`copilot: a compaction that ${success ? 'ends gives one index, with the next result' : 'fails gives no index'}`, () => {
    const [home, transcriptPath] = [scratch(), transcriptOf(recordsOf('copilot', SESSION))];
    const next = (lines) => hook('copilot', calls.copilot.shell(longLog(lines)), { home });
    assert.equal(hook('copilot', { ...calls.copilot.compaction, transcriptPath }, { home }), undefined);
    assert.equal(next(200).additionalContext, undefined);
    appendFileSync(transcriptPath, linesOf([{ type: 'session.compaction_complete', data: { success } }]));
    const { additionalContext = '', modifiedResult } = next(202);
    assert.equal(additionalContext.includes(PAYOUT), success);
    assert.ok(refIn(modifiedResult.textResultForLlm));
    assert.equal(next(204).additionalContext, undefined);
  });
}
