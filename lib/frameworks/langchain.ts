import { AIMessage, type BaseMessage, ToolMessage } from '@langchain/core/messages';
import { type StructuredToolInterface, tool } from '@langchain/core/tools';
import type { AdapterOptions, QueryContext, ResultReport, ToolOptions } from '../api/history-types.ts';
import type { MessageVisitor } from '../history/conversation.ts';
import { createAdapter } from './adapter.ts';

export type { AdapterOptions, QueryContext, ResultReport, ToolOptions };

/**
 * A middleware of `createAgent`, written out so that a graph built with LangGraph alone needs no `langchain` package.
 * It has no `wrapToolCall`: the mere presence of one turns a tool's error into a rejection of the whole run.
 */
export interface CompressorMiddleware {
  readonly name: string;
  /** The `restore_result` tool. */
  readonly tools: readonly StructuredToolInterface[];
  wrapModelCall<Request extends { messages: BaseMessage[] }, Reply>(
    request: Request,
    handler: (request: Request) => Reply | Promise<Reply>,
  ): Promise<Reply>;
  /** For a graph built by hand: the messages to give the model in place of the state's. */
  shorten(messages: readonly BaseMessage[]): Promise<BaseMessage[]>;
}

/** `createAgent({ model, tools, middleware: [compressorMiddleware()] })`. The graph's state keeps the originals. */
export function compressorMiddleware(options: AdapterOptions<BaseMessage> = {}): CompressorMiddleware {
  const { rewrite, restoreTool } = createAdapter(options);
  const { name, description, schema, run } = restoreTool;
  const shorten = (messages: readonly BaseMessage[]): Promise<BaseMessage[]> => rewrite(messages, mapMessage);
  return {
    name: 'ToolResultCompressor',
    tools: [tool(run, { name, description, schema })],
    wrapModelCall: async (request, handler) => handler({ ...request, messages: await shorten(request.messages) }),
    shorten,
  };
}

function mapMessage(message: BaseMessage, visitor: MessageVisitor): BaseMessage {
  if (AIMessage.isInstance(message)) {
    for (const { id, name, args } of message.tool_calls ?? []) visitor.call(id ?? '', name, args);
  }
  if (!ToolMessage.isInstance(message)) return message;

  const { tool_call_id, name, id, status, artifact, metadata, additional_kwargs, response_metadata } = message;
  const sent = (text: string): string =>
    visitor.text({ callId: tool_call_id, tool: name, text, failed: status === 'error' });
  const content =
    typeof message.content === 'string'
      ? sent(message.content)
      : message.content.map((block) =>
          block.type === 'text' && typeof block.text === 'string' ? { ...block, text: sent(block.text) } : block,
        );
  const kept = { tool_call_id, name, id, status, artifact, metadata, additional_kwargs, response_metadata };
  return new ToolMessage({ ...kept, content });
}
