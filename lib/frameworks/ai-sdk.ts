import { jsonSchema, type LanguageModelMiddleware, type Tool, type ToolSet, tool, wrapLanguageModel } from 'ai';
import { badOption } from '../base/errors.ts';
import { createAdapter } from './adapter.ts';
import type { MessageVisitor } from './history.ts';
import type { AdapterOptions } from './types.ts';

export type { AdapterOptions };

type Model = Parameters<typeof wrapLanguageModel>[0]['model'];
type Message = Parameters<NonNullable<LanguageModelMiddleware['transformParams']>>[0]['params']['prompt'][number];
type ResultPart = Extract<Message['content'][number], { type: 'tool-result' }>;

/** Spread it into the tools of each call that uses the middleware. */
export type RestoreTools = { readonly restore_result: Tool<unknown, string> };

export interface ModelSettings {
  readonly model: Model;
  readonly tools?: ToolSet | undefined;
  readonly activeTools?: readonly PropertyKey[] | undefined;
}

/**
 * Returns the settings with a model that shortens tool results, and with `restore_result` among the tools:
 * `generateText({ ...withCompressor({ model, tools }), prompt, stopWhen })`.
 */
export function withCompressor<Settings extends ModelSettings>(
  settings: Settings,
  options?: AdapterOptions,
): Omit<Settings, 'model' | 'tools'> & {
  model: ReturnType<typeof wrapLanguageModel>;
  tools: (Settings extends { tools: infer Tools } ? Tools : unknown) & RestoreTools;
};
export function withCompressor(settings: ModelSettings, options: AdapterOptions = {}): ModelSettings {
  if (typeof settings?.model !== 'object') {
    throw badOption("model must be a model object; for an id, pass gateway('provider/model')", 'model');
  }
  const { tools, ...middleware } = compressorMiddleware(options);
  return {
    ...settings,
    model: wrapLanguageModel({ model: settings.model, middleware }),
    tools: { ...settings.tools, ...tools },
    ...(settings.activeTools && { activeTools: [...settings.activeTools, ...Object.keys(tools)] }),
  };
}

/** The two parts of `withCompressor`, for an application that wraps its models itself. */
export function compressorMiddleware(
  options: AdapterOptions = {},
): LanguageModelMiddleware & { readonly tools: RestoreTools } {
  const { rewrite, restoreTool } = createAdapter(options);
  const { description, schema, run } = restoreTool;
  return {
    specificationVersion: 'v3',
    transformParams: async ({ params }) => ({ ...params, prompt: await rewrite(params.prompt, mapMessage) }),
    tools: { restore_result: tool({ description, inputSchema: jsonSchema(schema), execute: run }) },
  };
}

/** A result inside an assistant message was made by the provider, which expects it back as it was. */
function mapMessage(message: Message, visitor: MessageVisitor): Message {
  if (message.role === 'assistant') {
    for (const part of message.content) {
      if (part.type === 'tool-call') visitor.call(part.toolCallId, part.toolName, part.input);
    }
  }
  if (message.role !== 'tool') return message;
  const content = message.content.map((part) =>
    part.type === 'tool-result' ? { ...part, output: mapOutput(part, visitor) } : part,
  );
  return { ...message, content };
}

function mapOutput({ toolCallId, toolName, output }: ResultPart, visitor: MessageVisitor): ResultPart['output'] {
  const failed = output.type === 'error-text' || output.type === 'error-json';
  const sent = (text: string): string => visitor.text({ callId: toolCallId, tool: toolName, text, failed });
  switch (output.type) {
    case 'text':
    case 'error-text':
      return { ...output, value: sent(output.value) };
    case 'json':
    case 'error-json': {
      const json = JSON.stringify(output.value ?? null);
      const text = sent(json);
      return text === json ? output : { ...output, value: JSON.parse(text) };
    }
    case 'content':
      return {
        ...output,
        value: output.value.map((part) => (part.type === 'text' ? { ...part, text: sent(part.text) } : part)),
      };
    default:
      return output;
  }
}
