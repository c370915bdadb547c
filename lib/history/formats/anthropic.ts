// Anthropic Messages. The results of server tools are made by the provider, which expects them back as they were.
import type { MessageVisitor } from '../conversation.ts';
import { isOfProgram, type Json, listOf, mapContent, speakerOf, type WireFormat, withListed } from './format.ts';

export const anthropic: WireFormat = {
  list: 'messages',
  isPartial: (body) => body.thread?.type === 'continue',
  withTool: (body, { name, description, schema }) =>
    withListed(body, name, { name, description, input_schema: schema }),
  mapMessage(message, visitor) {
    const by = speakerOf(message.role);
    if (!Array.isArray(message.content)) {
      visitor.said(by, message.content);
      return message;
    }
    const content = message.content.flatMap((block: Json) => {
      switch (block?.type) {
        case 'thinking':
        case 'redacted_thinking':
          return visitor.keepsThinking(block.thinking) ? [block] : [];
        case 'tool_result':
          return [mapResult(block, visitor)];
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

/** Documents and search results pass, since citations point into their text. */
function mapResult(block: Json, visitor: MessageVisitor): Json {
  const call = { callId: block.tool_use_id, failed: block.is_error === true || block.status === 'failed' };
  const content = mapContent(block.content, ['text'], (text) => visitor.text({ ...call, text }));
  if (content === block.content) return block;
  // The cache mark of a part that was dropped moves to the whole result.
  const marks = marksIn(block.content);
  if (marks.length === marksIn(content).length) return { ...block, content };
  return { ...block, content, cache_control: block.cache_control ?? marks.at(-1) };
}

const marksIn = (parts: Json): Json[] => listOf(parts).flatMap((part) => part?.cache_control ?? []);
