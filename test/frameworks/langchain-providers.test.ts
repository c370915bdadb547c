import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ChatAnthropic } from '@langchain/anthropic';
import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { ChatOpenAI, tools as openAiTools } from '@langchain/openai';
import { createAgent, llmToolSelectorMiddleware } from 'langchain';
import { compressorMiddleware } from '../../lib/frameworks/langchain.ts';
import { ERROR_LINE, failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { anthropicContract, mockAnthropic, mockOpenAi } from './providers.ts';

Object.assign(process.env, { LANGSMITH_TRACING: 'false', LANGCHAIN_TRACING_V2: 'false' });

const toolOf = (name, execute) => tool(execute, { name, description: 'Runs it', schema: { type: 'object' } });
const claude = (fetch, fields) =>
  new ChatAnthropic({ model: 'claude-sonnet-4-5', apiKey: 'none', maxRetries: 0, clientOptions: { fetch }, ...fields });
const gpt = (fetch) =>
  new ChatOpenAI({ model: 'gpt-5', apiKey: 'none', maxRetries: 0, useResponsesApi: true, configuration: { fetch } });

async function converse(model, tools, middleware) {
  const state = await createAgent({ model, tools, middleware }).invoke({ messages: 'go' }, { recursionLimit: 99 });
  return state.messages.at(-1).text;
}

for (const outputVersion of ['v0', 'v1']) {
  anthropicContract(
    ({ fetch, options, execute }) =>
      converse(claude(fetch, { outputVersion }), [toolOf('shell', execute)], [compressorMiddleware(options)]),
    `, with content ${outputVersion}`,
  );
}

test("an edit keeps another vendor's signed thinking", async () => {
  const content = [{ type: 'thinking', thinking: 'Hm.', signature: 's' }];
  const response_metadata = { model_provider: 'google-genai' };
  const messages = [1, 2, 3, 4].flatMap((run) => [
    new AIMessage({ content, response_metadata, tool_calls: [{ id: `${run}`, name: 'shell', args: {} }] }),
    new ToolMessage({ tool_call_id: `${run}`, content: failingLog(40, run) }),
  ]);
  const [reply, result] = await compressorMiddleware({ historyBudgetChars: 4000 }).shorten(messages);
  assert.match(result.content, /^\[trc: packed/);
  assert.equal(reply, messages[0]);
});

for (const options of [{}, { historyBudgetChars: 500 }]) {
  test(`a screenshot that is a string arrives whole, with ${JSON.stringify(options)}`, async () => {
    const screenshot = `data:image/png;base64,${btoa(failingLog())}`;
    const look = { type: 'computer_call', action: { type: 'screenshot' }, pending_safety_checks: [] };
    const { bodies, fetch } = mockOpenAi([look, look]);
    const screen = { displayWidth: 8, displayHeight: 6, environment: 'linux', execute: () => screenshot };
    await converse(gpt(fetch), [openAiTools.computerUse(screen)], [compressorMiddleware(options)]);
    const sent = bodies[2].input.filter(({ type }) => type === 'computer_call_output');
    assert.deepEqual(
      sent.map(({ output }) => output.image_url === screenshot),
      [true, true],
    );
  });
}

test("a text in OpenAI's own form is shortened, and the image beside it is not", async () => {
  const { bodies, fetch } = mockOpenAi([{ type: 'function_call', name: 'look', arguments: '{}' }]);
  const image = { type: 'input_image', image_url: `data:image/png;base64,${'A'.repeat(20_000)}` };
  const look = toolOf('look', () => [{ type: 'input_text', text: failingLog() }, image]);
  await converse(gpt(fetch), [look], [compressorMiddleware()]);
  const [{ text }, other] = bodies[1].input.at(-1).output;
  assert.ok(refIn(text) && text.includes(ERROR_LINE));
  assert.deepEqual(other, image);
});

const selections = {
  'before ours': (ours) => [llmToolSelectorMiddleware({}), ours],
  'after ours': (ours) => [ours, llmToolSelectorMiddleware({})],
  'that always includes it': (ours) => [ours, llmToolSelectorMiddleware({ alwaysInclude: ['restore_result'] })],
};
for (const [order, around] of Object.entries(selections)) {
  test(`the model has the restore tool once, with a tool selector ${order}`, async () => {
    const offered = [];
    const { fetch } = mockAnthropic((step, { tools, messages }) => {
      const calling = (name, input) => [{ type: 'tool_use', id: `toolu_${step}`, name, input }];
      const names = tools.map(({ name }) => name);
      if (!names.includes('shell')) {
        assert.equal(names.length, 1);
        return calling(names[0], { tools: ['shell'] });
      }
      const result = messages.at(-1).content[0].content;
      if (offered.push(names) === 1) return calling('shell', {});
      return refIn(result)
        ? calling('restore_result', { ref: refIn(result), lines: '77' })
        : [{ type: 'text', text: result }];
    });
    const tools = [toolOf('shell', () => failingLog()), toolOf('idle', () => '')];
    assert.equal(await converse(claude(fetch), tools, around(compressorMiddleware())), `${passingLine(77)}\n`);
    assert.deepEqual(offered, Array(3).fill(['shell', 'restore_result']));
  });
}
