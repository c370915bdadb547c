// pi's messages. A request is a list of them, and in a saved session each is the `message` of an entry.
import * as v from 'valibot';
import type { MapMessage } from '../../history/conversation.ts';
import { type Json, mapContent, speakerOf, textsIn } from '../../history/formats/format.ts';
import type { TranscriptFormat } from '../common/contract.ts';
import { checked } from '../common/payload.ts';
import type { ReadRequest } from '../common/request.ts';
import { host, SHELLS } from './events.ts';

const Request = v.object({ messages: v.array(v.any()), session: v.string(), activeTools: v.array(v.string()) });
const EXIT = /(?:^|\n)Command exited with code (\d+)$/;

/** Other vendors' reasoning has a signature too, which an edit does not void. */
const isByClaude = ({ api, model }: Json): boolean =>
  api === 'anthropic-messages' || (api === 'bedrock-converse-stream' && /claude/i.test(model));

const mapMessage: MapMessage<Json> = (message, visitor) => {
  const { role, content, toolCallId: callId, toolName: tool } = message;
  if (role === 'toolResult') {
    const failed = message.isError === true;
    const sent = mapContent(content, ['text'], (text) => {
      const code = failed && SHELLS.includes(tool) ? EXIT.exec(text.slice(-50))?.[1] : undefined;
      return visitor.text({ callId, tool, text, failed, exitCode: code ? Number(code) : undefined });
    });
    return { ...message, content: typeof sent === 'string' ? [{ type: 'text', text: sent }] : sent };
  }
  if (role !== 'assistant') {
    visitor.said(role === 'system' ? role : 'user', message.summary ?? textsIn(content));
    return message;
  }
  const kept = content.filter((block: Json) => {
    if (block.type === 'thinking' && block.thinkingSignature && isByClaude(message)) {
      return visitor.keepsThinking(block.thinking);
    }
    if (block.type === 'toolCall') visitor.call(block.id, block.name, block.arguments);
    else visitor.said(speakerOf(role), block.text);
    return true;
  });
  // The host leaves out a message that has no content.
  return { ...message, content: kept };
};

export const transcript: TranscriptFormat = {
  visit(entry, visitor) {
    if (entry?.type === 'message') mapMessage(entry.message, visitor);
  },
  summaryIn: (entries) => entries.findLast((entry) => entry?.type === 'compaction')?.summary,
};

export const readRequest: ReadRequest = (payload) => {
  const { messages, session, activeTools } = checked(Request, payload);
  return { messages, session, restoreTool: activeTools.find((name) => name === host.restoreTool), mapMessage };
};
