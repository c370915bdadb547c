import assert from 'node:assert/strict';
import { test } from 'node:test';
import { generateText, jsonSchema, simulateReadableStream, stepCountIs, streamText, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { compressorMiddleware, withCompressor } from '../../lib/frameworks/ai-sdk.ts';
import { ERROR_LINE, failingLog, refIn } from '../support/failing-log.ts';
import { adapterContract } from './contract.ts';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const partsIn = (messages) => messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));
const resultsIn = (messages) =>
  partsIn(messages).map(({ output }) => (output.type === 'json' ? JSON.stringify(output.value) : output.value));

adapterContract(async ({ options, calls, execute, history = [] }) => {
  const replies = calls.map(({ name, args }, index) => ({
    type: 'tool-call',
    toolCallId: `call-${history.length}-${index}`,
    toolName: name,
    input: JSON.stringify(args),
  }));
  const model = new MockLanguageModelV3({
    doGenerate: async () => {
      const reply = replies.shift() ?? { type: 'text', text: 'done' };
      return { content: [reply], finishReason: { unified: reply.text ? 'stop' : 'tool-calls' }, usage, warnings: [] };
    },
  });
  const tools = { shell: tool({ inputSchema: jsonSchema({ type: 'object' }), execute }) };
  const messages = [...history, { role: 'user', content: 'go' }];
  const { response } = await generateText({
    ...withCompressor({ model, tools }, options),
    messages,
    stopWhen: stepCountIs(60),
  });
  return {
    requests: model.doGenerateCalls.map(({ tools, prompt }) => ({
      tools,
      messages: prompt,
      results: resultsIn(prompt),
    })),
    history: [...messages, ...response.messages],
    kept: resultsIn(response.messages),
  };
});

const resultOf = (output) => ({ type: 'tool-result', toolCallId: 'a', toolName: 'shell', output });

test('errors, images, provider options and unknown parts keep their shape', async () => {
  const image = { type: 'image-data', data: 'A'.repeat(20_000), mediaType: 'image/png' };
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
  const untouched = [
    resultOf({ type: 'execution-denied', reason: failingLog() }),
    resultOf({ type: 'hologram', value: failingLog() }),
    { type: 'tool-approval-response', approvalId: 'b', approved: true },
  ];
  const content = [
    resultOf({ type: 'error-text', value: failingLog(), providerOptions }),
    resultOf({ type: 'error-json', value: { stderr: failingLog(), code: 3 } }),
    resultOf({ type: 'content', value: [{ type: 'text', text: failingLog() }, image] }),
    ...untouched,
  ];
  const byProvider = { role: 'assistant', content: [resultOf({ type: 'text', value: failingLog() })] };
  const params = { prompt: [byProvider, { role: 'tool', content }] };
  const before = structuredClone(params);

  const { prompt } = await compressorMiddleware().transformParams({ params });
  const [errorText, errorJson, mixed] = prompt[1].content.map(({ output }) => output);
  assert.deepEqual({ ...errorText, value: '' }, { type: 'error-text', value: '', providerOptions });
  assert.ok(refIn(errorText.value));
  assert.deepEqual([errorJson.type, errorJson.value.code], ['error-json', 3]);
  assert.ok(errorJson.value.stderr.length < 12_000 && errorJson.value.stderr.includes(ERROR_LINE));
  assert.ok(refIn(mixed.value[0].text));
  assert.equal(mixed.value[1], image);
  assert.deepEqual(prompt[1].content.slice(3), untouched);
  assert.equal(prompt[0], byProvider);
  assert.deepEqual(params, before);
});

test('streamText is shortened too, and activeTools gains the restore tool', async () => {
  const chunks = [{ type: 'finish', finishReason: { unified: 'stop' }, usage }];
  const model = new MockLanguageModelV3({ doStream: async () => ({ stream: simulateReadableStream({ chunks }) }) });
  const messages = [
    { role: 'assistant', content: [{ type: 'tool-call', toolCallId: 'a', toolName: 'shell', input: {} }] },
    { role: 'tool', content: [resultOf({ type: 'text', value: failingLog() })] },
  ];
  await streamText(withCompressor({ model, messages, activeTools: [] })).consumeStream();
  const [{ prompt, tools }] = model.doStreamCalls;
  assert.ok(refIn(resultsIn(prompt)[0]));
  assert.equal(tools[0].name, 'restore_result');
});

test('a model id is refused, since only an object can be wrapped', () => {
  assert.throws(() => withCompressor({ model: 'vendor/model' }), { code: 'BAD_OPTION', option: 'model' });
});
