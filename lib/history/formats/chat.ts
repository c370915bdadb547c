// OpenAI Chat Completions.
import { listOf, mapContent, textsIn, type WireFormat, withListed } from './format.ts';

export const chat: WireFormat = {
  list: 'messages',
  withTool: (body, { name, description, schema }) =>
    withListed(body, name, { type: 'function', function: { name, description, parameters: schema } }),
  mapMessage(message, visitor) {
    const { role, content } = message;
    if (role === 'tool') {
      const sent = mapContent(content, 'text', (text) => visitor.text({ callId: message.tool_call_id, text }));
      return sent === content ? message : { ...message, content: sent };
    }
    visitor.said(role === 'assistant' ? 'model' : role === 'user' ? 'user' : 'system', textsIn(content));
    for (const call of listOf(message.tool_calls)) {
      const made = call.function ?? call.custom;
      visitor.call(call.id, made?.name, made?.arguments ?? made?.input);
    }
    return message;
  },
};
