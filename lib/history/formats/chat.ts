// OpenAI Chat Completions. In its older form, `functions`, a call has no id and is answered under its name.
import { listOf, mapContent, speakerOf, textsIn, type WireFormat, withListed } from './format.ts';

export const chat: WireFormat = {
  list: 'messages',
  withTool(body, { name, description, schema }) {
    const declared = { name, description, parameters: schema };
    return (
      withListed(body, name, { type: 'function', function: declared }) ?? withListed(body, name, declared, 'functions')
    );
  },
  mapMessage(message, visitor) {
    const { role, content, function_call: single } = message;
    if (role === 'tool' || role === 'function') {
      const callId = role === 'tool' ? message.tool_call_id : message.name;
      const sent = mapContent(content, ['text'], (text) => visitor.text({ callId, text }));
      return sent === content ? message : { ...message, content: sent };
    }
    visitor.said(speakerOf(role), textsIn(content));
    if (single) visitor.call(single.name, single.name, single.arguments);
    for (const call of listOf(message.tool_calls)) {
      const made = call.function ?? call.custom;
      visitor.call(call.id, made?.name, made?.arguments ?? made?.input);
    }
    return message;
  },
};
