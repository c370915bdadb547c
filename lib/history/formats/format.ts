import type { ArgumentsSchema } from '../../options/tool-arguments.ts';
import type { MapMessage } from '../conversation.ts';

// biome-ignore lint/suspicious/noExplicitAny: a part of a request. Only what is read is checked, and all else passes.
export type Json = any;

export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly schema: ArgumentsSchema;
}

/** The request of one provider's API. */
export interface WireFormat {
  /** The key of the conversation. */
  readonly list: 'messages' | 'input' | 'contents';
  readonly mapMessage: MapMessage<Json>;
  /** The members to put over those of the body, so that it has this tool too. Nothing, if it has no tools. */
  withTool(body: Json, tool: ToolDefinition): object | undefined;
  /** Whether it leaves its past with the provider. */
  isPartial?(body: Json): boolean;
}

export const listOf = (value: unknown): readonly Json[] => (Array.isArray(value) ? value : []);

export const speakerOf = (role: unknown): 'system' | 'user' | 'model' =>
  role === 'assistant' ? 'model' : role === 'user' ? 'user' : 'system';

/** The text of a message whose content is a string or a list of parts. */
export const textsIn = (content: unknown): unknown =>
  typeof content === 'string' ? content : listOf(content).map((part) => part?.text);

/** A result that is a string, or a list with text parts of these types. An absent one counts as an empty text. */
export function mapContent(content: Json, types: readonly string[], sent: (text: string) => string): Json {
  if (typeof content === 'string') return sent(content);
  if (content == null || content.length === 0) return sent('') || content;
  if (!Array.isArray(content)) return content;
  const parts = content.flatMap((part) => {
    if (!types.includes(part?.type)) return [part];
    const text = sent(part.text);
    // Anthropic refuses an empty part. One that holds OpenAI's cache mark stays, as that has no other place.
    return text === '' && part.text !== '' && !part.prompt_cache_breakpoint ? [] : [{ ...part, text }];
  });
  return parts.length > 0 ? parts : '';
}

/** For a body that has its tools in a flat list under `key`. */
export function withListed(body: Json, name: string, definition: object, key = 'tools'): object | undefined {
  const tools = listOf(body[key]);
  if (tools.length === 0) return undefined;
  return tools.some((tool) => (tool?.function ?? tool)?.name === name) ? {} : { [key]: [...tools, definition] };
}

/** Whether a program that the provider runs made this call, and so reads its result in place of the model. */
export const isOfProgram = (call: Json): boolean => call?.caller != null && call.caller.type !== 'direct';
