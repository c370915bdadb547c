import { failingLog } from './failing-log.ts';

const asText = (content) => (typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join(''));

/** For each wire format: a body with tools, the items of one step, and the result texts of a request. */
export const FORMATS = {
  anthropic: {
    body: (items) => ({ model: 'm', tools: [{ name: 'shell', input_schema: {} }], messages: items }),
    step: (calls) => [
      { role: 'assistant', content: calls.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input })) },
      { role: 'user', content: calls.map(({ id, text }) => ({ type: 'tool_result', tool_use_id: id, content: text })) },
    ],
    results: ({ messages }) =>
      messages.flatMap(({ content }) =>
        [content].flat().flatMap((block) => (block.type === 'tool_result' ? asText(block.content) : [])),
      ),
  },
  chat: {
    body: (items) => ({ model: 'm', tools: [{ type: 'function', function: { name: 'shell' } }], messages: items }),
    step: (calls) => [
      {
        role: 'assistant',
        tool_calls: calls.map(({ id, name, input }) => ({ id, function: { name, arguments: JSON.stringify(input) } })),
      },
      ...calls.map(({ id, text }) => ({ role: 'tool', tool_call_id: id, content: text })),
    ],
    results: ({ messages }) => messages.flatMap(({ role, content }) => (role === 'tool' ? content : [])),
  },
  responses: {
    body: (items) => ({ model: 'm', tools: [{ type: 'function', name: 'shell' }], input: items }),
    step: (calls) => [
      ...calls.map(({ id, name, input }) => ({
        type: 'function_call',
        call_id: id,
        name,
        arguments: JSON.stringify(input),
      })),
      ...calls.map(({ id, text }) => ({ type: 'function_call_output', call_id: id, output: text })),
    ],
    results: ({ input }) => input.flatMap(({ output }) => output ?? []),
  },
  gemini: {
    body: (items) => ({ tools: [{ functionDeclarations: [{ name: 'shell' }] }], contents: items }),
    step: (calls) => [
      { role: 'model', parts: calls.map(({ name, input }) => ({ functionCall: { name, args: input } })) },
      {
        role: 'user',
        parts: calls.map(({ name, text }) => ({ functionResponse: { name, response: { output: text } } })),
      },
    ],
    results: ({ contents }) =>
      contents.flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse?.response.output ?? [])),
  },
};

const padding = (n) => Array.from({ length: 40 }, (_, at) => ({ line: at, note: `value of ${n}` }));
const reply = (name, n, fields) => ({ name, input: {}, text: JSON.stringify({ ...fields, metadata: padding(n) }) });

/** Calls of each rank, by a number that makes each different. */
export const CALLS = {
  read: (n, lines = 80) => ({
    name: 'shell',
    input: { command: `cat src/part${n}.js` },
    text: Array.from({ length: lines }, (_, at) => `export const rate${n}Of${at} = () => ${at};\n`).join(''),
  }),
  succeeded: (n) => reply('create_refund', n, { id: `re_${n}Kq81zTb7`, status: 'succeeded' }),
  failed: (n) => reply('create_charge', n, { error: { message: `Card ${n} was declined by its issuer` } }),
  unsettled: (n) =>
    reply('create_payout', n, { status: 'unknown', idempotency_key: `ik_${n}f3a9c2`, detail: 'Do not retry' }),
  run: (n, lines = 80) => ({ name: 'shell', input: { command: 'npm test' }, text: failingLog(lines, n) }),
};

/** The body of a conversation in which each of `steps` is a call or a list of them. */
export function bodyOf(steps, format = FORMATS.anthropic) {
  const withIds = (step, at) => [step].flat().map((call, nth) => ({ id: `call_${at}_${nth}`, ...call }));
  return format.body(steps.flatMap((step, at) => format.step(withIds(step, at))));
}
