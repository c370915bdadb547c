import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ERROR_LINE, failingLog, refIn } from '../support/failing-log.ts';
import { adapterContract } from './contract.ts';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const partsIn = (messages) => messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));
const resultsIn = (messages) =>
  partsIn(messages).map(({ output }) => (output.type === 'json' ? JSON.stringify(output.value) : output.value));

const finishing = (reply) => ({
  content: [reply],
  finishReason: { unified: reply.text ? 'stop' : 'tool-calls' },
  usage,
  warnings: [],
});

/** What holds on every major version of the SDK: `sdk` is that version, and `adapter` is ours as built against it. */
export function aiSdkSuite(sdk, MockModel, adapter) {
  const { generateText, jsonSchema, simulateReadableStream, stepCountIs, streamText, tool } = sdk;
  const { compressorMiddleware, withCompressor } = adapter;

  adapterContract(async ({ options, calls, execute, history = [] }) => {
    const replies = calls.map(({ name, args }, index) => ({
      type: 'tool-call',
      toolCallId: `call-${history.length}-${index}`,
      toolName: name,
      input: JSON.stringify(args),
    }));
    const model = new MockModel({
      doGenerate: async () => finishing(replies.shift() ?? { type: 'text', text: 'done' }),
    });
    const tools = { shell: tool({ inputSchema: jsonSchema({ type: 'object' }), execute }) };
    const messages = [...history, { role: 'user', content: 'go' }];
    const result = await generateText({
      ...withCompressor({ model, tools }, options),
      messages,
      stopWhen: stepCountIs(60),
    });
    // In version 7 `response` has only the last step's messages.
    const made = result.responseMessages ?? result.response.messages;
    return {
      requests: model.doGenerateCalls.map(({ tools, prompt }) => ({
        tools,
        messages: prompt,
        results: resultsIn(prompt),
      })),
      history: [...messages, ...made],
      kept: resultsIn(made),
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

  test('a budget that leaves nothing of a result breaks no JSON, and sends no empty part', async () => {
    const errors = [];
    const content = [
      resultOf({ type: 'json', value: { log: failingLog(50) } }),
      resultOf({ type: 'content', value: [{ type: 'text', text: failingLog(50) }] }),
      resultOf({ type: 'text', value: failingLog(60) }),
    ];
    const middleware = compressorMiddleware({ historyBudgetChars: 1, onError: (error) => errors.push(error) });
    const { prompt } = await middleware.transformParams({ params: { prompt: [{ role: 'tool', content }] } });
    assert.deepEqual([resultsIn(prompt), errors], [['""', '', '…'], []]);
  });

  test("an edit leaves out Anthropic's thinking, and no other vendor's", async () => {
    const reasoning = (providerOptions) => ({ type: 'reasoning', text: 'Hm.', providerOptions });
    const others = [reasoning({ google: { thoughtSignature: 's' } }), reasoning({ openai: { itemId: 'rs_1' } })];
    const steps = [1, 2, 3, 4].flatMap((run) => [
      { role: 'assistant', content: [...others, { type: 'tool-call', toolCallId: 'a', toolName: 'shell', input: {} }] },
      { role: 'tool', content: [resultOf({ type: 'text', value: failingLog(40, run) })] },
    ]);
    const params = {
      prompt: [{ role: 'assistant', content: [reasoning({ anthropic: { signature: 's' } })] }, ...steps],
    };
    const { prompt } = await compressorMiddleware({ historyBudgetChars: 4000 }).transformParams({ params });
    const replies = (messages) => messages.filter(({ role }) => role === 'assistant');
    assert.deepEqual(replies(prompt), replies(steps));
  });

  test('streamText is shortened too, and activeTools gains the restore tool', async () => {
    const chunks = [{ type: 'finish', finishReason: { unified: 'stop' }, usage }];
    const model = new MockModel({ doStream: async () => ({ stream: simulateReadableStream({ chunks }) }) });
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

  test('a text that is held as a file is shortened', async () => {
    const file = {
      type: 'file',
      mediaType: 'text/plain',
      filename: 'ci.log',
      data: { type: 'text', text: failingLog() },
    };
    const params = { prompt: [{ role: 'tool', content: [resultOf({ type: 'content', value: [file] })] }] };
    const [sent] = (await compressorMiddleware().transformParams({ params })).prompt[0].content[0].output.value;
    assert.ok(sent.filename === 'ci.log' && refIn(sent.data.text) && sent.data.text.includes(ERROR_LINE));
  });

  test('when prepareStep sets the active tools and another model, results are shortened and can be restored', async () => {
    const calling = (toolName, input) => finishing({ type: 'tool-call', toolCallId: toolName, toolName, input });
    const other = new MockModel({
      async doGenerate({ prompt }) {
        const [short, restored] = resultsIn(prompt);
        if (restored) return finishing({ type: 'text', text: restored });
        return short
          ? calling('restore_result', JSON.stringify({ ref: refIn(short), lines: '77' }))
          : calling('shell', '{}');
      },
    });
    const shell = tool({ inputSchema: jsonSchema({ type: 'object' }), execute: () => failingLog() });
    const prepareStep = () => ({ model: other, activeTools: ['shell'] });
    const settings = { model: new MockModel(), tools: { shell, idle: shell }, prompt: 'go', stopWhen: stepCountIs(5) };
    const { text } = await generateText(withCompressor({ ...settings, prepareStep }));
    assert.equal(text, `${failingLog().split('\n')[76]}\n`);
    assert.deepEqual(
      other.doGenerateCalls[0].tools.map(({ name }) => name),
      ['shell', 'restore_result'],
    );
  });

  test('a prepareStep that was not given to withCompressor and turns the restore tool off is reported', async () => {
    const errors = [];
    const model = new MockModel({ doGenerate: async () => finishing({ type: 'text', text: 'done' }) });
    const tools = { shell: tool({ inputSchema: jsonSchema({ type: 'object' }) }) };
    const settings = withCompressor({ model, tools }, { onError: ({ option }) => errors.push(option) });
    await generateText({ ...settings, prompt: 'go', prepareStep: () => ({ activeTools: ['shell'] }) });
    assert.deepEqual(errors, ['prepareStep']);
  });
}
