// A model provider on loopback, for the official SDKs: Anthropic Messages, OpenAI Chat Completions and Responses.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const blocksOf = ({ content }) => (Array.isArray(content) ? content : []);

/** By path: how to read a request, and how to word a `call` or a last `text`. */
const APIS = {
  '/v1/messages': {
    toolsOf: ({ tools }) => tools.map(({ name }) => name),
    resultsOf: ({ messages }) =>
      messages.flatMap(blocksOf).flatMap((block) => (block.type === 'tool_result' ? [block.content] : [])),
    reply: (id, { call, text }) => ({
      type: 'message',
      role: 'assistant',
      content: [call ? { type: 'tool_use', id, ...call } : { type: 'text', text }],
      stop_reason: call ? 'tool_use' : 'end_turn',
      usage: { input_tokens: 1, output_tokens: 1 },
    }),
  },
  '/v1/chat/completions': {
    toolsOf: ({ tools }) => tools.map((tool) => tool.function.name),
    resultsOf: ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
    reply(id, { call, text = null }) {
      const calls = call && [{ id, type: 'function', function: asFunction(call) }];
      const message = { role: 'assistant', content: text, tool_calls: calls };
      return {
        object: 'chat.completion',
        choices: [{ index: 0, message, finish_reason: call ? 'tool_calls' : 'stop' }],
      };
    },
  },
  '/v1/responses': {
    toolsOf: ({ tools }) => tools.map(({ name }) => name),
    resultsOf: ({ input }) => input.filter(({ type }) => type === 'function_call_output').map(({ output }) => output),
    reply: (id, { call, text }) => ({
      object: 'response',
      output: [
        call
          ? { type: 'function_call', call_id: id, ...asFunction(call) }
          : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] },
      ],
    }),
  },
};

const asFunction = ({ name, input }) => ({ name, arguments: JSON.stringify(input) });

/**
 * Serves until the test ends. `play` is the model: it gets the texts of a request's results, and gives `{ call }` or
 * `{ text }`. `env` points the SDKs at the server, and `received` has the tools' names and the results of each request.
 */
export async function mockProvider(t, play) {
  const received = [];
  const server = createServer(async (request, response) => {
    response.setHeader('content-type', 'application/json');
    try {
      const [api, body] = [APIS[request.url], await json(request)];
      const results = api.resultsOf(body);
      const turn = received.push({ tools: api.toolsOf(body), results });
      response.end(
        JSON.stringify({ id: `reply_${turn}`, model: body.model, ...api.reply(`call_${turn}`, play(results)) }),
      );
    } catch (error) {
      // The SDKs do not retry a 400, and they print its message.
      response.writeHead(400).end(JSON.stringify({ error: { message: `${request.url}: ${error.stack}` } }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const env = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'mock',
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: 'mock',
  };
  return { env, received };
}
