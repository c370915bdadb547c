// Needs: npm install ai
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { withCompressor } from 'tool-result-compressor/ai-sdk';
import { nextCall, runTests } from './test-run.mjs';

// Stands in for your provider's model.
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const results = prompt.filter(({ role }) => role === 'tool').map(({ content }) => content[0].output.value);
    const call = nextCall(results);
    const reply = call
      ? {
          type: 'tool-call',
          toolCallId: `call-${results.length}`,
          toolName: call.name,
          input: JSON.stringify(call.args),
        }
      : { type: 'text', text: 'done' };
    const usage = { inputTokens: { total: 0 }, outputTokens: { total: 0 } };
    return { content: [reply], finishReason: { unified: call ? 'tool-calls' : 'stop' }, usage, warnings: [] };
  },
});

const shell = tool({
  description: 'Run a command',
  inputSchema: jsonSchema({ type: 'object', properties: { command: { type: 'string' } } }),
  execute: () => runTests().output,
});

await generateText({
  ...withCompressor({ model, tools: { shell } }),
  prompt: 'Why do the tests fail?',
  stopWhen: stepCountIs(10),
});
