import {
  jsonSchema,
  type LanguageModelMiddleware,
  type PrepareStepFunction,
  type Tool,
  type ToolSet,
  tool,
  wrapLanguageModel,
} from 'ai';
import type { AdapterOptions, QueryContext, ResultReport, ToolOptions } from '../api/history-types.ts';
import { badOption } from '../base/errors.ts';
import { parsedOrNothing } from '../base/json.ts';
import type { MessageVisitor } from '../history/conversation.ts';
import { isOfProgram, type Json, textsIn } from '../history/formats/format.ts';
import { mapShaped } from '../history/formats/shaped.ts';
import { createAdapter, isSignedThinking } from './adapter.ts';

export type { AdapterOptions, QueryContext, ResultReport, ToolOptions };

type Model = Parameters<typeof wrapLanguageModel>[0]['model'];
type Message = Parameters<NonNullable<LanguageModelMiddleware['transformParams']>>[0]['params']['prompt'][number];
type Reply = Extract<Message, { role: 'assistant' }>;
type ResultPart = Extract<Message['content'][number], { type: 'tool-result' }>;

/** Spread it into the tools of each call that uses the middleware. */
export type RestoreTools = { readonly restore_result: Tool<unknown, string> };

// biome-ignore lint/suspicious/noExplicitAny: a step's options are invariant in its tools, and these are of any tools.
type StepOptions = Parameters<PrepareStepFunction<any>>[0];
type StepSettings = { readonly model?: unknown; readonly activeTools?: readonly PropertyKey[] | undefined };

export interface ModelSettings {
  readonly model: Model;
  readonly tools?: ToolSet | undefined;
  readonly activeTools?: readonly PropertyKey[] | undefined;
  /** Written as a method, so that a callback that is typed for particular tools suits it too. */
  readonly prepareStep?:
    | { prepare(options: StepOptions): StepSettings | undefined | PromiseLike<StepSettings | undefined> }['prepare']
    | undefined;
}

type ToolsOf<Settings> = (Settings extends { tools: infer Tools } ? Tools : unknown) & RestoreTools;

export type CompressedSettings<Settings> = Omit<Settings, 'model' | 'tools' | 'activeTools' | 'prepareStep'> & {
  model: ReturnType<typeof wrapLanguageModel>;
  tools: ToolsOf<Settings>;
} & (Settings extends { activeTools: unknown } ? { activeTools: (keyof ToolsOf<Settings> & string)[] } : unknown) &
  (Settings extends { prepareStep: unknown }
    ? { prepareStep: PrepareStepFunction<ToolsOf<Settings> & ToolSet> }
    : unknown);

/**
 * Returns the settings with a model that shortens tool results, and with `restore_result` among the tools:
 * `generateText({ ...withCompressor({ model, tools }), prompt, stopWhen })`.
 */
export function withCompressor<Settings extends ModelSettings>(
  settings: Settings,
  options?: AdapterOptions<Message>,
): CompressedSettings<Settings>;
export function withCompressor(settings: ModelSettings, options: AdapterOptions<Message> = {}): ModelSettings {
  if (typeof settings?.model !== 'object') {
    throw badOption("model must be a model object; for an id, pass gateway('provider/model')", 'model');
  }
  const { tools, ...middleware } = compressorMiddleware(options);
  const keepingRestore = ({ activeTools }: StepSettings): StepSettings =>
    activeTools ? { activeTools: [...new Set([...activeTools, ...Object.keys(tools)])] } : {};

  const { prepareStep } = settings;
  async function prepare(step: StepOptions): Promise<StepSettings | undefined> {
    const prepared = await prepareStep?.(step);
    if (!prepared) return undefined;
    const isOtherModel = typeof prepared.model === 'object' && prepared.model !== step.model;
    const model = isOtherModel ? { model: wrapLanguageModel({ model: prepared.model as Model, middleware }) } : {};
    return { ...prepared, ...model, ...keepingRestore(prepared) };
  }
  return {
    ...settings,
    ...keepingRestore(settings),
    ...(prepareStep && { prepareStep: prepare }),
    model: wrapLanguageModel({ model: settings.model, middleware }),
    tools: { ...settings.tools, ...tools },
  };
}

/** The two parts of `withCompressor`, for an application that wraps its models itself. */
export function compressorMiddleware(
  options: AdapterOptions<Message> = {},
): LanguageModelMiddleware & { readonly tools: RestoreTools } {
  const { rewrite, restoreTool, report } = createAdapter(options);
  const { name, description, schema, run } = restoreTool;
  return {
    specificationVersion: 'v3',
    async transformParams({ params }) {
      // The SDK has chosen the step's tools by now, and would refuse a call of one that is added here.
      if (params.tools?.length && !params.tools.some((active) => active.name === name)) {
        report(badOption(`${name} is not active in this step; give prepareStep to withCompressor`, 'prepareStep'));
      }
      const shaped = new Set(params.tools?.flatMap((active) => (active.type === 'provider' ? active.name : [])));
      const prompt = await rewrite(params.prompt, (message, visitor) => mapMessage(message, visitor, shaped));
      return { ...params, prompt };
    },
    tools: { restore_result: tool({ description, inputSchema: jsonSchema(schema), execute: run }) },
  };
}

/** `shaped` names the tools that the provider defines. */
function mapMessage(message: Message, visitor: MessageVisitor, shaped: ReadonlySet<string>): Message | undefined {
  if (message.role === 'assistant') return mapReply(message, visitor);
  if (message.role !== 'tool') {
    visitor.said(message.role, textsIn(message.content));
    return message;
  }
  const content = message.content.map((part) =>
    part.type === 'tool-result' ? { ...part, output: mapOutput(part, visitor, shaped.has(part.toolName)) } : part,
  );
  return { ...message, content };
}

/** A result in here was made by the provider, which expects it back as it was. */
function mapReply(message: Reply, visitor: MessageVisitor): Reply | undefined {
  const content = message.content.filter((part) => {
    if (part.type === 'reasoning' && isSignedThinking(part.providerOptions)) return visitor.keepsThinking(part.text);
    if (part.type === 'tool-call')
      visitor.call(part.toolCallId, part.toolName, part.input, isOfProgram(part.providerOptions?.anthropic));
    else visitor.said('model', part.type === 'text' && part.text);
    return true;
  });
  return content.length > 0 ? { ...message, content } : undefined;
}

function mapOutput(part: ResultPart, visitor: MessageVisitor, isShaped: boolean): ResultPart['output'] {
  const { toolCallId: callId, toolName: tool, output } = part;
  const call = { callId, tool, failed: output.type === 'error-text' || output.type === 'error-json' };
  const sent = (text: string): string => visitor.text({ ...call, text });
  switch (output.type) {
    case 'text':
    case 'error-text':
      return { ...output, value: sent(output.value) };
    case 'json':
    case 'error-json': {
      if (isShaped && !call.failed) return { ...output, value: mapShaped(output.value, call, visitor) };
      const json = JSON.stringify(output.value ?? null);
      const text = sent(json);
      return text === json ? output : { ...output, value: (parsedOrNothing(text) as Json) ?? text };
    }
    case 'content': {
      const value = output.value.flatMap((piece) => mapPiece(piece, sent) ?? []);
      return value.length > 0 || output.value.length === 0 ? { ...output, value } : { type: 'text', value: '' };
    }
    default:
      return output;
  }
}

/** Nothing, if no text is left: Anthropic refuses an empty part. Version 7 can also hold a text as a file. */
function mapPiece<Piece extends { type: string }>(piece: Piece, sent: (text: string) => string): Piece | undefined {
  const { data, text: own } = Object(piece);
  const isFile = piece.type === 'file' && data?.type === 'text';
  if (!isFile && piece.type !== 'text') return piece;
  const original = isFile ? data.text : own;
  const text = sent(original);
  if (text === '' && original !== '') return undefined;
  return isFile ? { ...piece, data: { ...data, text } } : { ...piece, text };
}
