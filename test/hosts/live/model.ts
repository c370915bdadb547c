// A model on loopback that asks for one scripted tool call after another, and keeps what it is sent.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** Each step is `{ name, call }`. `call` gets the results so far, by name, and returns `{ tool, args }`, or nothing to end a subagent's turn. */
export async function startModel(api, steps) {
  const received = {};
  const requests = [];
  let asked = 0;

  function nextCall(request) {
    requests.push(JSON.stringify(request));
    for (const [id, text] of api.resultsIn(request)) received[steps[/step_?(\d+)/.exec(id)[1]]?.name] ??= text;
    // A request without tools is the host's own business, such as naming the session.
    if (!api.isTurn(request) || asked === steps.length) return undefined;
    const id = `step_${asked}`;
    const call = steps[asked++].call(received);
    return call && { id, ...call };
  }

  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || !request.url.split('?')[0].endsWith(api.path))
      return response.writeHead(404).end();
    const events = api.stream(nextCall(await json(request)));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events)
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, received, requests, stop };
}

const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n'));

export const anthropicMessages = {
  path: '/messages',
  isTurn: ({ tools = [] }) => tools.length > 0,
  resultsIn: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter((part) => part.type === 'tool_result')
      .map((part) => [part.tool_use_id, textOf(part.content)]),
  stream(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = call
      ? [
          { type: 'tool_use', id: call.id, name: call.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.args) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Finished.' },
        ];
    return [
      { type: 'message_start', message: { id: `message_${call?.id}`, role: 'assistant', content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

export const openaiResponses = {
  path: '/responses',
  isTurn: () => true,
  resultsIn: ({ input }) =>
    input.filter((item) => item.call_id && item.output).map((item) => [item.call_id, textOf(item.output)]),
  stream(call) {
    let item = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Finished.' }] };
    const named = { call_id: call?.id, name: call?.tool, namespace: call?.namespace };
    if (call?.script) item = { type: 'custom_tool_call', ...named, input: call.script };
    else if (call) item = { type: 'function_call', ...named, arguments: JSON.stringify(call.args) };
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `response_${call?.id}` } },
    ];
  },
};

export const openaiChat = {
  path: '/chat/completions',
  isTurn: ({ tools = [] }) => tools.length > 0,
  resultsIn: ({ messages }) =>
    messages.filter(({ role }) => role === 'tool').map((message) => [message.tool_call_id, textOf(message.content)]),
  stream(call) {
    const invoked = call && { name: call.tool, arguments: JSON.stringify(call.args) };
    const delta = call
      ? { role: 'assistant', tool_calls: [{ index: 0, id: call.id, type: 'function', function: invoked }] }
      : { content: 'Finished.' };
    // A host compacts when a reply says that the context is nearly full.
    const usage = call?.fillsContext && { prompt_tokens: 120_000, completion_tokens: 1, total_tokens: 120_001 };
    return [{ choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }], ...(usage && { usage }) }];
  },
};

export const geminiContent = {
  path: ':streamGenerateContent',
  isTurn: ({ tools = [] }) => tools[0]?.functionDeclarations?.length > 0,
  resultsIn: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []))
      .map(({ id, response }) => [id, response.output ?? JSON.stringify(response)]),
  stream(call) {
    const part = call ? { functionCall: { id: call.id, name: call.tool, args: call.args } } : { text: 'Finished.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};
