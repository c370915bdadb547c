import { CompressorError } from '../../base/errors.ts';
import { anthropic } from './anthropic.ts';
import { chat } from './chat.ts';
import { type Json, listOf, type WireFormat } from './format.ts';
import { gemini } from './gemini.ts';
import { responses } from './responses.ts';

/** Tells a request's format by its shape. One that shows no sign of either use of `messages` reads the same in both. */
export function formatOf(body: Json): WireFormat {
  if (Array.isArray(body?.messages)) {
    const isChat =
      body.functions ||
      listOf(body.tools).some((tool) => tool?.function ?? tool?.custom) ||
      body.messages.some((message: Json) => ['tool', 'function'].includes(message?.role) || message?.tool_calls);
    return isChat ? chat : anthropic;
  }
  if (body?.contents != null) return gemini;
  if (typeof body?.input === 'string' || Array.isArray(body?.input) || body?.previous_response_id) return responses;
  throw new CompressorError('BAD_DOCUMENT', 'a request is an object with "messages", "input" or "contents"', {
    pointer: '',
  });
}
