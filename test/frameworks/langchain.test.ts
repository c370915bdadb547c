import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AIMessage, HumanMessage, ToolMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { tool } from '@langchain/core/tools';
import { MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { createAgent, createMiddleware } from 'langchain';
import { hashOf } from '../../lib/base/hash.ts';
import { compressorMiddleware } from '../../lib/frameworks/langchain.ts';
import { failingLog, passingLine, refIn } from '../support/failing-log.ts';
import { adapterContract, shell } from './contract.ts';

Object.assign(process.env, { LANGSMITH_TRACING: 'false', LANGCHAIN_TRACING_V2: 'false' });

const resultsIn = (messages) => messages.filter((message) => message.type === 'tool').map(({ content }) => content);
const shellTool = (execute) => tool(execute, { name: 'shell', description: 'Runs it', schema: { type: 'object' } });

function scripted(calls, prefix = '') {
  const model = fakeModel();
  for (const [index, call] of calls.entries()) {
    // `respondWithTools` repeats the whole prompt in each reply, which doubles the history at every step.
    model.respond(new AIMessage({ content: '', tool_calls: [{ ...call, id: `call-${prefix}-${index}` }] }));
  }
  return model.respond(new AIMessage('done'));
}

adapterContract(async ({ options, calls, execute, history = [] }) => {
  const model = scripted(calls, `${history.length}`);
  // The fake model does not record the tools that it was bound to.
  const offered = [];
  const spy = createMiddleware({
    name: 'Spy',
    wrapModelCall(request, next) {
      offered.push(request.tools.map(({ name, description, schema }) => ({ name, description, schema })));
      return next(request);
    },
  });
  const agent = createAgent({ model, tools: [shellTool(execute)], middleware: [compressorMiddleware(options), spy] });
  const state = await agent.invoke({ messages: [...history, new HumanMessage('go')] }, { recursionLimit: 200 });
  const requests = model.calls.map(({ messages }, step) => ({
    tools: offered[step],
    messages,
    results: resultsIn(messages),
  }));
  return { requests, history: state.messages, kept: resultsIn(state.messages) };
});

test('a message keeps its fields, images and unknown blocks', async () => {
  const others = [
    { type: 'image', data: 'A'.repeat(20_000), mimeType: 'image/png' },
    { type: 'hologram', text: failingLog() },
  ];
  const fields = { tool_call_id: 'a', name: 'shell', id: 'm1', status: 'error', artifact: [1], metadata: { b: 2 } };
  const message = new ToolMessage({ ...fields, content: [{ type: 'text', text: failingLog(), id: 't' }, ...others] });
  const [sent] = await compressorMiddleware().shorten([message]);
  assert.ok(ToolMessage.isInstance(sent));
  for (const [key, value] of Object.entries(fields)) assert.deepEqual(sent[key], value);
  assert.ok(refIn(sent.content[0].text) && sent.content[0].id === 't');
  assert.deepEqual(sent.content.slice(1), others);
  assert.equal(message.content[0].text, failingLog());
});

test('a graph built by hand uses shorten and tools', async () => {
  const compressor = compressorMiddleware();
  const model = scripted([shell(), { name: 'restore_result', args: { ref: hashOf(failingLog()), lines: '900:900' } }]);
  const graph = new StateGraph(MessagesAnnotation)
    .addNode('model', async ({ messages }) => ({ messages: [await model.invoke(await compressor.shorten(messages))] }))
    .addNode('tools', new ToolNode([shellTool(() => failingLog()), ...compressor.tools]))
    .addEdge('__start__', 'model')
    .addConditionalEdges('model', toolsCondition)
    .addEdge('tools', 'model');
  const state = await graph.compile().invoke({ messages: [new HumanMessage('go')] });
  const [short, restored] = resultsIn(model.calls[2].messages);
  assert.ok(refIn(short));
  assert.equal(restored, `${passingLine(900)}\n`);
  assert.equal(resultsIn(state.messages)[0], failingLog());
});
