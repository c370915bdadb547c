// A list of calls, each `{ id, name, input, text, isError }`, as a request of Anthropic Messages.

/** The history budget of the benchmarks is this much for each call. */
export const CHARS_PER_CALL = 400;

export const exchangeOf = ({ id, name, input, text, isError }) => [
  { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: text, is_error: isError }] },
];

export const bodyOf = (calls) => ({
  model: 'scripted',
  tools: [...new Set(calls.map(({ name }) => name))].map((name) => ({ name, input_schema: { type: 'object' } })),
  messages: [{ role: 'user', content: 'Work through the queue.' }, ...calls.flatMap(exchangeOf)],
});
