// Anthropic Messages. The results of server tools are made by the provider, which expects them back as they were.
import { isOfProgram, type Json, mapContent, type WireFormat, withListed } from './format.ts';

export const anthropic: WireFormat = {
  list: 'messages',
  withTool: (body, { name, description, schema }) =>
    withListed(body, name, { name, description, input_schema: schema }),
  mapMessage(message, visitor) {
    const by = message.role === 'assistant' ? 'model' : message.role === 'user' ? 'user' : 'system';
    if (!Array.isArray(message.content)) {
      visitor.said(by, message.content);
      return message;
    }
    const content = message.content.flatMap((block: Json) => {
      switch (block?.type) {
        case 'thinking':
        case 'redacted_thinking':
          return visitor.keepsThinking(block.thinking) ? [block] : [];
        case 'tool_result': {
          const call = { callId: block.tool_use_id, failed: block.is_error === true };
          const sent = mapContent(block.content, 'text', (text) => visitor.text({ ...call, text }));
          return [sent === block.content ? block : { ...block, content: sent }];
        }
        case 'tool_use':
          visitor.call(block.id, block.name, block.input, isOfProgram(block));
          return [block];
        default:
          visitor.said(by, block?.text);
          return [block];
      }
    });
    return content.length > 0 ? { ...message, content } : undefined;
  },
};
