// Needs: npm install langchain @langchain/core
import { fakeModel } from '@langchain/core/testing';
import { AIMessage, createAgent, tool } from 'langchain';
import { compressorMiddleware } from 'tool-result-compressor/langchain';
import { nextCall, runTests } from './test-run.mjs';

function reply(messages) {
  const results = messages.filter(({ type }) => type === 'tool').map(({ content }) => content);
  const call = nextCall(results);
  return new AIMessage(call ? { content: '', tool_calls: [{ ...call, id: `call-${results.length}` }] } : 'done');
}

// Stands in for your provider's model.
const model = fakeModel().respond(reply).respond(reply).respond(reply);

const shell = tool(() => runTests().output, {
  name: 'shell',
  description: 'Run a command',
  schema: { type: 'object', properties: { command: { type: 'string' } } },
});

const agent = createAgent({ model, tools: [shell], middleware: [compressorMiddleware()] });
await agent.invoke({ messages: [{ role: 'user', content: 'Why do the tests fail?' }] });
