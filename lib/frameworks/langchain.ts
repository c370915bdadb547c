import { AIMessage, type BaseMessage, ToolMessage } from '@langchain/core/messages';
import { type StructuredToolInterface, tool } from '@langchain/core/tools';
import type { AdapterOptions, QueryContext, ResultReport, ToolOptions } from '../api/history-types.ts';
import type { MessageVisitor } from '../history/conversation.ts';
import { isOfProgram, type Json, listOf, mapContent, textsIn } from '../history/formats/format.ts';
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
  const restore = tool(run, { name, description, schema });
  return {
    name: 'ToolResultCompressor',
    tools: [restore],
    async wrapModelCall(request, handler) {
      const model = 'model' in request && { model: alwaysBinding(request.model as object, restore) };
      return handler({ ...request, ...model, messages: await shorten(request.messages) });
    },
    shorten,
  };
}

/**
 * The same model, which has this tool whatever others it is bound to. Adding it to the request's tools would not do, as
 * a middleware that selects tools may run after ours.
 */
function alwaysBinding(model: object, restore: StructuredToolInterface): object {
  return new Proxy(model, {
    get(target, key) {
      const member = Reflect.get(target, key);
      if (typeof member !== 'function' || key === 'constructor') return member;
      // Methods run on the model itself, so a selector's own request for structured output does not get the tool.
      if (key !== 'bindTools') return member.bind(target);
      return (tools: readonly Json[], ...rest: unknown[]) => {
        const isListed = tools.some((other) => (other.function ?? other).name === restore.name);
        return member.call(target, isListed ? tools : [...tools, restore], ...rest);
      };
    },
  });
}

function mapMessage(message: BaseMessage, visitor: MessageVisitor): BaseMessage | undefined {
  if (AIMessage.isInstance(message)) return mapReply(message, visitor);
  if (ToolMessage.isInstance(message)) return mapResult(message, visitor);
  visitor.said(message.type === 'human' ? 'user' : 'system', textsIn(message.content));
  return message;
}

function mapReply(message: AIMessage, visitor: MessageVisitor): AIMessage | undefined {
  const {
    id,
    name,
    tool_calls = [],
    invalid_tool_calls,
    usage_metadata,
    additional_kwargs,
    response_metadata,
  } = message;
  const blocks = listOf(message.content);
  const content = blocks.filter(
    (block) =>
      !isBoundThinking(block, response_metadata?.model_provider) ||
      visitor.keepsThinking(block.thinking ?? block.reasoning),
  );
  visitor.said('model', textsIn(message.content));
  for (const call of tool_calls) {
    visitor.call(call.id ?? '', call.name, call.args, isOfProgram(blocks.find((block) => block?.id === call.id)));
  }
  if (content.length === blocks.length) return message;
  if (content.length + tool_calls.length === 0) return undefined;
  const kept = { id, name, tool_calls, invalid_tool_calls, usage_metadata, additional_kwargs, response_metadata };
  return new AIMessage({ ...kept, content });
}

/** In Anthropic's own form or in LangChain's standard one. Google's signed thinking looks the same, and must stay. */
function isBoundThinking(block: Json, provider: unknown): boolean {
  const { type, signature } = Object(block?.type === 'non_standard' ? block.value : block);
  if (type === 'reasoning') return provider === 'anthropic' && signature != null;
  return (type === 'thinking' || type === 'redacted_thinking') && (provider ?? 'anthropic') === 'anthropic';
}

function mapResult(message: ToolMessage, visitor: MessageVisitor): ToolMessage {
  const { tool_call_id, name, id, status, artifact, metadata, additional_kwargs, response_metadata } = message;
  // It becomes an item of the provider's own, such as `computer_call_output`, where a string is an image and no text.
  if (/_output$/.test(String(additional_kwargs?.type))) return message;

  const call = { callId: tool_call_id, tool: name, failed: status === 'error' };
  const content = mapContent(message.content, ['text', 'input_text'], (text) => visitor.text({ ...call, text }));
  if (content === message.content) return message;
  const kept = { tool_call_id, name, id, status, artifact, metadata, additional_kwargs, response_metadata };
  return new ToolMessage({ ...kept, content });
}
