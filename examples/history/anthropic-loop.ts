// A plain loop on the Anthropic SDK. With ANTHROPIC_API_KEY set: npx tsx anthropic-loop.ts
import Anthropic from '@anthropic-ai/sdk';
import { createCompressor } from 'tool-result-compressor';
import { runTool, task, tools } from './tools.ts';

const client = new Anthropic();
const compressor = createCompressor();

// The body keeps every result whole. Only the request that is made from it is short.
const body: Anthropic.MessageCreateParamsNonStreaming = {
  model: 'claude-sonnet-5-6',
  max_tokens: 4096,
  tools: tools.map(({ name, description, schema }) => ({ name, description, input_schema: schema })),
  messages: [{ role: 'user', content: task }],
};

while (true) {
  const { request } = await compressor.history(body, { historyBudgetChars: 12_000 });
  const { content } = await client.messages.create(request);
  body.messages.push({ role: 'assistant', content });
  for (const block of content) if (block.type === 'text') console.log(block.text);

  const calls = content.filter((block) => block.type === 'tool_use');
  if (calls.length === 0) break;
  body.messages.push({
    role: 'user',
    content: calls.map(({ id, name, input }) => ({
      type: 'tool_result',
      tool_use_id: id,
      // `history` offers restore_result to the model, and fills in the empty answer.
      content: name === 'restore_result' ? '' : runTool(name, input),
    })),
  });
}
