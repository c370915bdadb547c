// Makes a host compact. The model reports a full window with a marked call, and answers the request for a summary in words.

/** Words of each host's request for a summary. */
const ASKS_FOR_SUMMARY =
  /create a detailed summary of the conversation|CONTEXT CHECKPOINT COMPACTION|detailed summary of the conversation so far/i;
const TOKENS = 990_000;

/** After this call's result, the host compacts. */
export const filling = (call) => ({ ...call, fills: true });

function withFullWindow(event) {
  const usage = { input_tokens: TOKENS, output_tokens: 1, total_tokens: TOKENS + 1 };
  if (event.type === 'message_start') return { ...event, message: { ...event.message, usage } };
  if (event.type === 'message_delta') return { ...event, usage };
  if (event.type === 'response.completed') return { ...event, response: { ...event.response, usage } };
  return event.choices
    ? { ...event, usage: { prompt_tokens: TOKENS, completion_tokens: 1, total_tokens: TOKENS + 1 } }
    : event;
}

/** `onRequest` gets each request before the next step is asked for its call. */
export function compacting(driver, onRequest) {
  const { api } = driver;
  function isTurn(request) {
    onRequest(request);
    const lastMessages = (request.messages ?? request.input ?? []).slice(-2);
    return api.isTurn(request) && !ASKS_FOR_SUMMARY.test(JSON.stringify(lastMessages));
  }
  const stream = (call) => (call?.fills ? api.stream(call).map(withFullWindow) : api.stream(call));
  return { ...driver, api: { ...api, isTurn, stream } };
}
