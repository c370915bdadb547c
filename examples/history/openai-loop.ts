// A plain loop on the OpenAI SDK's Responses API. With OPENAI_API_KEY set: npx tsx openai-loop.ts
import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';
import { createCompressor } from 'tool-result-compressor';
import { runTool, task, tools } from './tools.ts';

const client = new OpenAI();
const compressor = createCompressor();

// The body keeps every result whole. Only the request that is made from it is short.
const input: OpenAI.Responses.ResponseInput = [{ role: 'user', content: task }];
const body: OpenAI.Responses.ResponseCreateParamsNonStreaming = {
  model: 'gpt-5.5',
  tools: tools.map(({ schema, ...tool }) => ({ type: 'function', ...tool, parameters: schema, strict: false })),
  input,
};

while (true) {
  const { request } = await compressor.history(body, { historyBudgetChars: 12_000 });
  const response = await client.responses.create(request);
  input.push(...toResponseInputItems(response.output));
  if (response.output_text) console.log(response.output_text);

  const calls = response.output.filter((item) => item.type === 'function_call');
  if (calls.length === 0) break;
  for (const { call_id, name, arguments: json } of calls) {
    // `history` offers restore_result to the model, and fills in the empty answer.
    const output = name === 'restore_result' ? '' : runTool(name, JSON.parse(json));
    input.push({ type: 'function_call_output', call_id, output });
  }
}
