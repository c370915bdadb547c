import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createAnthropic } from '@ai-sdk/anthropic';
import { Agent, handoff, MemorySession, run, setTracingDisabled, tool, Usage } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { hashOf } from '../../lib/base/hash.ts';
import { attachCompressor } from '../../lib/frameworks/openai-agents.ts';
import { failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { adapterContract, shell } from './contract.ts';
import { anthropicContract } from './providers.ts';

setTracingDisabled(true);

const resultsIn = (items) => items.flatMap((item) => (item.type === 'function_call_result' ? item.output.text : []));

function scriptedAgent(calls, execute, prefix = '') {
  const turns = calls.map(({ name, args }, index) => [functionCall(name, args, { callId: `call-${prefix}-${index}` })]);
  const model = new ScriptedModel([...turns, [assistantMessage('done')]]);
  const parameters = { type: 'object', properties: {}, required: [], additionalProperties: true };
  const tools = [tool({ name: 'shell', description: 'Runs it', parameters, strict: false, execute })];
  return new Agent({ name: 'coder', model, tools });
}

adapterContract(async ({ options, calls, execute, history = [] }) => {
  const agent = scriptedAgent(calls, execute, `${history.length}`);
  const input = [...history, { role: 'user', content: 'go' }];
  const result = await run(agent, input, { ...attachCompressor(agent, options), maxTurns: 60 });
  const requests = agent.model.calls.map(({ request: { tools, input } }) => ({
    tools,
    messages: input,
    results: resultsIn(input),
  }));
  return { requests, history: result.history, kept: resultsIn(result.history) };
});

/** The SDK reaches Anthropic through an AI SDK model, and keeps that one's metadata as an item's `providerData`. */
function bridged(model) {
  const replying = (part) => ({ role: 'assistant', content: [part] });
  function messageOf({ type, content, providerData, callId: toolCallId, name: toolName, output, ...item }) {
    const call = { toolCallId, toolName };
    if (type === 'reasoning') return replying({ type, text: content[0].text, providerOptions: providerData });
    if (type === 'function_call') return replying({ type: 'tool-call', ...call, input: JSON.parse(item.arguments) });
    if (!output) return { role: 'user', content: [{ type: 'text', text: content }] };
    return { role: 'tool', content: [{ type: 'tool-result', ...call, output: { type: 'text', value: output.text } }] };
  }
  function itemOf({ type, text, providerMetadata, toolCallId, toolName, input }) {
    if (type === 'reasoning') return { type, content: [{ type: 'input_text', text }], providerData: providerMetadata };
    return type === 'text' ? assistantMessage(text) : functionCall(toolName, JSON.parse(input), { callId: toolCallId });
  }
  return {
    async getResponse({ input }) {
      const { content } = await model.doGenerate({ prompt: input.map(messageOf) });
      return { output: content.map(itemOf), usage: new Usage() };
    },
  };
}

anthropicContract(async ({ fetch, options, execute }) => {
  const model = bridged(createAnthropic({ apiKey: 'none', fetch })('claude-sonnet-4-5'));
  const agent = scriptedAgent([], execute).clone({ model });
  return (await run(agent, 'go', { ...attachCompressor(agent, options), maxTurns: 30 })).finalOutput;
});

async function filtered(input, options = {}) {
  const agent = new Agent({ name: 'coder' });
  return (await attachCompressor(agent, options).callModelInputFilter({ agent, modelData: { input } })).input;
}

test('images and unknown items keep their shape, and a shell call gives its command and exit code', async () => {
  const image = { type: 'input_image', image: `data:image/png;base64,${'A'.repeat(20_000)}` };
  const ran = { stdout: failingLog(1000), stderr: '', outcome: { type: 'exit', exitCode: 3 } };
  const input = [
    {
      type: 'function_call_result',
      name: 'look',
      callId: 'a',
      output: [{ type: 'input_text', text: failingLog() }, image],
    },
    { type: 'shell_call', callId: 'b', action: { commands: ['npm test'] } },
    { type: 'shell_call_output', callId: 'b', output: [ran] },
    { type: 'shell_call', callId: 'c', action: { commands: ['cd src', 'cat cases.js'] } },
    { type: 'shell_call_output', callId: 'c', output: [ran] },
    { type: 'computer_call_result', callId: 'd', output: { type: 'computer_screenshot', data: image.image } },
    { type: 'function_call', callId: 'e', name: 'rows', arguments: '{}', caller: { type: 'program', callerId: 'p' } },
    { type: 'function_call_result', callId: 'e', name: 'rows', output: failingLog() },
    { type: 'apply_patch_call_output', callId: 'f', status: 'failed', output: failingLog() },
  ];
  const sent = await filtered(input);
  assert.ok(refIn(sent[0].output[0].text));
  assert.equal(sent[0].output[1], image);
  assert.match(sent[2].output[0].stdout, /^\[trc: .*exit 3/);
  assert.deepEqual(sent[2].output[0].outcome, ran.outcome);
  assert.deepEqual(sent.slice(3, -1), input.slice(3, -1));
  assert.ok(sent.at(-1).status === 'failed' && refIn(sent.at(-1).output));
});

test("the application's own filter runs first", async () => {
  const added = { type: 'function_call_result', name: 'look', callId: 'a', output: failingLog() };
  const [sent] = await filtered([], { callModelInputFilter: async () => ({ input: [added] }) });
  assert.ok(refIn(sent.output));
});

test('agents that are handed off to get the tool once, and a stranger is not sent refs', async () => {
  const [first, second, third, stranger] = ['a', 'b', 'c', 'd'].map((name) => new Agent({ name }));
  [first.handoffs, second.handoffs, third.handoffs] = [[second], [handoff(third)], [first]];
  const errors = [];
  attachCompressor(first);
  const { callModelInputFilter } = attachCompressor(first, { onError: (error) => errors.push(error.option) });
  assert.deepEqual(
    [first, second, third].map(({ tools }) => tools.length),
    [1, 1, 1],
  );
  const modelData = { input: [{ type: 'function_call_result', name: 'look', callId: 'a', output: failingLog() }] };
  assert.equal(await callModelInputFilter({ agent: stranger, modelData }), modelData);
  assert.deepEqual(errors, ['agent']);
});

test('a run still restores after another has attached to its agent, and its session keeps the original', async () => {
  const calls = [shell(), { name: 'restore_result', args: { ref: hashOf(failingLog()), lines: '900:900' } }];
  const agent = scriptedAgent(calls, () => failingLog());
  const session = new MemorySession();
  const earlier = attachCompressor(agent);
  attachCompressor(agent);
  await run(agent, 'go', { ...earlier, session });
  assert.deepEqual(resultsIn(await session.getItems()), [failingLog(), `${passingLine(900)}\n`]);
});
