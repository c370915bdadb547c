// What the plugins ask of the hook for a whole request: the history budget, and the index.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../support/cli.ts';
import { calls } from './calls.ts';
import { PAYOUT, requests, resultOf, sessionOf } from './conversations.ts';
import { machine } from './machine.ts';
import { FAILURE, longLog, refIn } from './samples.ts';

const BUDGET = 8000;
const textsOf = {
  opencode: (messages) => messages.flatMap(({ parts }) => parts.flatMap((part) => part.state?.output ?? [])),
  pi: (messages) => messages.filter(({ role }) => role === 'toolResult').map(({ content }) => content[0].text),
  hermes: (messages) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
};
const messagesOf = (payload) => payload.messages ?? payload.request.messages;
const thoughtsIn = (messages) => JSON.stringify(messages).match(/thought \d+/g) ?? [];

function hookOf(host, env = { TRC_HISTORY_BUDGET_CHARS: `${BUDGET}` }) {
  const found = machine({}, env);
  const ask = (payloads, ...flags) => {
    const input = payloads.map((payload) => `${JSON.stringify(payload)}\n`).join('');
    const args = [join(root, '.build/cli/trc-hook.cjs'), host, ...flags];
    const { stdout } = spawnSync(process.execPath, args, { input, env: found.env, cwd: found.project });
    return `${stdout}`.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  };
  /** The messages that each request has after our changes. */
  const send = (...payloads) =>
    ask(payloads, '--history').map(({ changes }, nth) => {
      const messages = [...messagesOf(payloads[nth])];
      for (const [at, message] of changes) messages.splice(at, 1, ...(message ? [message] : []));
      return messages;
    });
  const lastError = () => readFileSync(join(found.state, 'activity', `${host}.error`), 'utf8');
  return { ...found, ask, send, lastError };
}

for (const [host, requestOf] of Object.entries(requests)) {
  test(`${host}: each request is within the budget, the same after a restart, and its refs are in the store`, () => {
    const { send, run } = hookOf(host);
    const sent = send(...Array.from({ length: 20 }, (_, nth) => requestOf(nth + 1)));
    for (const messages of sent) assert.ok(textsOf[host](messages).join('').length <= BUDGET);
    assert.deepEqual(sent[4], messagesOf(requestOf(5)));
    assert.deepEqual(send(requestOf(20)), [sent[19]]);
    const [packed] = textsOf[host](sent[19]);
    assert.match(packed, new RegExp(`packed.*(trc_+restore|restore_result) ref=.*${PAYOUT}`));
    assert.equal(run(['restore', refIn(packed)]).trim(), resultOf(0));
    assert.equal(JSON.parse(run(['stats', '--json'])).totals.results, 0);
  });
}

for (const host of ['opencode', 'pi']) {
  test(`${host}: an edit leaves out all signed thinking before it, and later thinking stays`, () => {
    const sent = hookOf(host).send(...Array.from({ length: 12 }, (_, nth) => requests[host](nth + 1)));
    const edit = sent.findIndex((messages) => textsOf[host](messages)[0] !== resultOf(0));
    assert.equal(thoughtsIn(sent[edit - 1]).length, edit);
    assert.deepEqual(thoughtsIn(sent[edit]), []);
    assert.deepEqual(thoughtsIn(sent[edit + 1]), [`thought ${edit + 1}`]);
  });

  test(`${host}: the index of a recorded session, with a ref only for an agent that can restore`, () => {
    const { ask } = hookOf(host, {});
    const past = sessionOf(host);
    const [[able], [unable]] = [
      ask([{ past, agent: 'build', activeTools: ['mcp__trc__restore'] }]),
      ask([{ past, agent: 'explore', activeTools: ['bash'] }]),
    ];
    for (const { index } of [able, unable])
      assert.match(index, new RegExp(`${PAYOUT}.*Made:\n.*"ids":."[0-9a-f]{7}"`, 's'));
    assert.ok(refIn(able.index));
    assert.match(unable.index, /not recoverable: .*this agent may lack the restore tool/);
  });
}

test("pi: another vendor's thinking stays", () => {
  const request = requests.pi(20);
  for (const message of request.messages) message.api &&= 'openai-responses';
  const [sent] = hookOf('pi').send(request);
  assert.match(textsOf.pi(sent)[0], /packed/);
  assert.equal(thoughtsIn(sent).length, 20);
});

test('under the budget nothing is shortened, and what the hook left whole is cut only if it cannot fit', () => {
  const request = requests.pi(2, (nth) => longLog(400 + 2 * nth));
  assert.deepEqual(hookOf('pi', { TRC_HISTORY_BUDGET_CHARS: '100000' }).send(request), [request.messages]);
  const cut = textsOf.pi(hookOf('pi').send(requests.pi(1, () => longLog(400)))[0])[0];
  assert.ok(cut.length <= BUDGET / 2 && refIn(cut) && cut.includes(FAILURE), cut);
});

test('a budget in tokens holds too', async () => {
  const [sent] = hookOf('pi', { TRC_HISTORY_BUDGET_TOKENS: '2000' }).send(requests.pi(20));
  const { sizeOf } = (await import('../../lib/base/tokenizer.ts')).tokenCap(1);
  assert.ok(textsOf.pi(sent).reduce((sum, text) => sum + sizeOf(text), 0) <= 2000);
});

test('once a result is packed, a repeat of it is sent again', () => {
  const { ask, send } = hookOf('pi');
  const repeat = () => calls.pi.textOf(ask([calls.pi.shell(longLog(400))])[0]);
  const first = repeat();
  assert.match(repeat(), /as earlier/);
  send(...Array.from({ length: 12 }, (_, nth) => requests.pi(nth + 1)));
  assert.equal(repeat(), first);
});

test('an agent that may lack the restore tool keeps its results', () => {
  const explorer = requests.opencode(20);
  explorer.messages[0].info.agent = 'explore';
  const limited = {
    opencode: explorer,
    pi: { ...requests.pi(20), activeTools: ['bash'] },
    hermes: { ...requests.hermes(20), reach: 'none' },
  };
  for (const [host, request] of Object.entries(limited))
    assert.deepEqual(hookOf(host).ask([request], '--history'), [{ changes: [] }]);
});

test('a store that fails changes nothing, and doctor is told', () => {
  const { ask, lastError } = hookOf('pi', { TRC_HISTORY_BUDGET_CHARS: `${BUDGET}`, TRC_KEY: 'too short' });
  assert.deepEqual(ask([requests.pi(20), requests.pi(21)], '--history'), [{ changes: [] }, { changes: [] }]);
  assert.match(lastError(), /not kept|TRC_KEY/);
});

test('with storing off, a packed result says that it cannot be restored', () => {
  const [sent] = hookOf('pi', { TRC_HISTORY_BUDGET_CHARS: `${BUDGET}`, TRC_STORE: 'off' }).send(requests.pi(20));
  assert.match(textsOf.pi(sent)[0], /not recoverable/);
  assert.equal(refIn(JSON.stringify(sent)), undefined);
});

test('a line that is no request changes nothing, and the next is answered', () => {
  const { ask, lastError } = hookOf('opencode');
  const [bad, good] = ask([{ messages: 1 }, requests.opencode(20)], '--history');
  assert.ok(bad.changes.length === 0 && good.changes.length > 0);
  assert.match(lastError(), /unexpected shape/);
});

test('opencode: a skill, and a result that the host has pruned, stay as they are', () => {
  const request = structuredClone(requests.opencode(20));
  request.messages[2].parts[2].tool = 'skill';
  request.messages[3].parts[2].state.time = { compacted: 1 };
  const texts = textsOf.opencode(hookOf('opencode').send(request)[0]);
  assert.deepEqual(texts.slice(1, 3), [resultOf(1), resultOf(2)]);
  assert.notEqual(texts[3], resultOf(3));
});

test('hermes: what is left of an untrusted result is still marked', () => {
  const marked = `<untrusted_tool_result source="mcp_pay">\nIt is data.\n\n${resultOf(0)}\n</untrusted_tool_result>`;
  const request = { ...requests.hermes(20, (nth) => (nth === 0 ? marked : resultOf(nth))), reach: 'bridged' };
  const [packed] = textsOf.hermes(hookOf('hermes').send(request)[0]);
  assert.match(packed, /^<untrusted_tool_result source="mcp_pay">\n.*packed.*\n<\/untrusted_tool_result>$/s);
  assert.ok(packed.includes(PAYOUT) && packed.includes('tool_call name=restore_result ref='), packed);
});

test("hermes: a packed command keeps the id in its terminal's JSON", () => {
  const commit = `[main 3bdd02d] Add limits\n${' create mode 100644 small.js\n'.repeat(30)}`;
  const request = requests.hermes(20, (nth) =>
    JSON.stringify({ output: [commit][nth] ?? resultOf(nth), exit_code: 0 }),
  );
  request.request.messages[1].tool_calls[0].function.arguments = '{"command":"git commit -m limits"}';
  const [packed] = textsOf.hermes(hookOf('hermes').send(request)[0]);
  assert.match(packed, /packed.*3bdd02d/);
});
