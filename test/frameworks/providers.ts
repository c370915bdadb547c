// Stand-ins for the providers' servers, to give to their real client packages as `fetch`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hashOf } from '../../lib/base/hash.ts';
import { failingLog } from '../support/failing-log.ts';

/** `answer(body, step)` gives the reply, or throws to refuse the request. */
function mockServer(answer) {
  const bodies = [];
  async function fetch(_url, init) {
    const body = JSON.parse(init.body);
    try {
      return Response.json(answer(body, bodies.push(body) - 1));
    } catch ({ message }) {
      return Response.json({ type: 'error', error: { type: 'invalid_request_error', message } }, { status: 400 });
    }
  }
  return { bodies, fetch };
}

/** OpenAI's Responses. It makes one of these calls at each step. */
export function mockOpenAi(calls) {
  const done = {
    type: 'message',
    role: 'assistant',
    content: [{ type: 'output_text', text: 'done', annotations: [] }],
  };
  return mockServer((_, step) => ({
    id: `resp_${step}`,
    object: 'response',
    created_at: 1,
    model: 'gpt-5',
    status: 'completed',
    output: [{ id: `item_${step}`, call_id: `call_${step}`, status: 'completed', ...(calls[step] ?? done) }],
    usage: { input_tokens: 1, output_tokens: 1 },
  }));
}

/** Anthropic's Messages. `replyAt(step)` gives the blocks of a reply. */
export function mockAnthropic(replyAt) {
  return mockServer((body, step) => {
    const content = replyAt(step, body);
    const stop_reason = content.at(-1).type === 'tool_use' ? 'tool_use' : 'end_turn';
    const usage = { input_tokens: 1, output_tokens: 1 };
    return { id: `msg_${step}`, type: 'message', role: 'assistant', model: body.model, content, stop_reason, usage };
  });
}

const sealOf = (block) => block.signature ?? block.data;
const blocksIn = ({ messages }) =>
  messages.flatMap(({ content }) => (typeof content === 'string' ? { type: 'text', text: content } : content));

/** It thinks before each call, and refuses a block unless all before it is as it was, bar the earliest thinking. */
function thinkingAnthropic(steps) {
  const made = new Map();
  const stateOf = (blocks) => ({
    rest: hashOf(JSON.stringify(blocks.filter((block) => !sealOf(block)))),
    seals: blocks.map(sealOf).filter(Boolean).join(' '),
  });
  return mockAnthropic((step, body) => {
    const blocks = blocksIn(body);
    for (const [index, block] of blocks.entries()) {
      if (!sealOf(block)) continue;
      const [then, now] = [made.get(sealOf(block)), stateOf(blocks.slice(0, index))];
      if (now.rest !== then?.rest || !then.seals.endsWith(now.seals)) throw new Error(`${sealOf(block)} is void`);
    }
    const seal = `seal-${step}`;
    made.set(seal, stateOf(blocks));
    const thinking =
      step % 3 === 1
        ? { type: 'redacted_thinking', data: seal }
        : { type: 'thinking', thinking: 'Run it again.', signature: seal };
    const call = { type: 'tool_use', id: `toolu_${step}`, name: 'shell', input: { command: `npm test ${step}` } };
    return [thinking, step < steps ? call : { type: 'text', text: 'done' }];
  });
}

/** `converse({ fetch, options, execute })` runs an agent with a `shell` tool on Anthropic, and gives its last text. */
export function anthropicContract(converse, variant = '') {
  test(`signed thinking stays valid under a budget in tokens, and onReport hears of each request${variant}`, async () => {
    const [{ bodies, fetch }, reports] = [thinkingAnthropic(16), []];
    const countTokens = (text) => Math.ceil(text.length / 4);
    const options = { historyBudgetTokens: 4000, countTokens, onReport: (report) => reports.push(report) };
    const execute = ({ command }) => failingLog(60, Number(command.slice(9)));
    assert.equal(await converse({ fetch, options, execute }), 'done');

    assert.equal(reports.length, 17);
    assert.ok(reports.some(({ edited }) => edited));
    let thoughts = -1;
    for (const [step, { edited, usedTokens, findings, otherChars, argumentChars }] of reports.entries()) {
      const blocks = blocksIn(bodies[step]);
      const results = blocks.filter(({ type }) => type === 'tool_result');
      const tokens = results.reduce((sum, { content }) => sum + countTokens(content), 0);
      assert.deepEqual([results.length, usedTokens], [step, tokens]);
      assert.ok(tokens <= 4000 && otherChars > argumentChars);
      // Only an edit costs thinking, and it costs all that came before.
      thoughts = edited ? 0 : thoughts + 1;
      assert.equal(blocks.filter(sealOf).length, thoughts);
      assert.equal(
        findings.some(({ ruleId }) => ruleId === 'thinking-left-out'),
        thoughts < step,
      );
    }
  });
}
