import { type Agent, type AgentInputItem, type CallModelInputFilter, tool } from '@openai/agents';
import type { AdapterOptions, QueryContext, ResultReport, ToolOptions } from '../api/history-types.ts';
import { callback } from '../api/options.ts';
import { badOption } from '../base/errors.ts';
import type { MessageVisitor } from '../history/conversation.ts';
import { isOfProgram, mapContent, speakerOf, textsIn } from '../history/formats/format.ts';
import { mapShaped } from '../history/formats/shaped.ts';
import { checkOptions } from '../options/option.ts';
import type { Store } from '../store/contract.ts';
import { createAdapter, isSignedThinking } from './adapter.ts';

export type { AdapterOptions, QueryContext, ResultReport, ToolOptions };

// biome-ignore lint/suspicious/noExplicitAny: the SDK's own way to write "any agent"; its parameters are invariant.
type AnyAgent = Agent<any, any>;
type FunctionOutput = Extract<AgentInputItem, { type: 'function_call_result' }>['output'];

export interface AgentsOptions extends AdapterOptions<AgentInputItem> {
  /** A run has room for one filter, so hand yours in here. It runs first, and sees the originals. */
  readonly callModelInputFilter?: CallModelInputFilter | undefined;
}

/** An agent has one restore tool, so the runs that share an agent must share the store behind it. */
const stores = new WeakMap<AnyAgent, Store>();

/**
 * Adds `restore_result` to the tools of an agent and of all that it can hand off to, and returns the option that
 * shortens their tool results: `run(agent, input, attachCompressor(agent))`, or `new Runner(attachCompressor(agent))`.
 */
export function attachCompressor(
  agent: AnyAgent,
  options: AgentsOptions = {},
): { readonly callModelInputFilter: CallModelInputFilter } {
  if (!Array.isArray(agent?.tools)) throw badOption('agent must be an Agent', 'agent');
  const { callModelInputFilter: ownFilter, ...rest } = { ...options };
  checkOptions({ callModelInputFilter: callback() }, { callModelInputFilter: ownFilter });
  const adapter = createAdapter({ ...rest, store: rest.store ?? stores.get(agent) });
  const { name, description, schema, run } = adapter.restoreTool;

  // A strict schema would make the model spell out every selector, so the tool checks its arguments itself.
  const parameters = { ...schema, additionalProperties: true } as const;
  const restoreTool = tool({ name, description, parameters, strict: false, execute: run });
  for (const member of teamOf(agent)) {
    member.tools = [...member.tools.filter((other) => other.name !== name), restoreTool];
    stores.set(member, adapter.store);
  }

  return {
    async callModelInputFilter(args) {
      const modelData = ownFilter ? await ownFilter(args) : args.modelData;
      if (args.agent.tools.some((other) => other.name === name)) {
        return { ...modelData, input: await adapter.rewrite(modelData.input, mapItem) };
      }
      const message = `an agent has no ${name} tool, so its results are not shortened; attach the compressor to it`;
      adapter.report(badOption(message, 'agent'));
      return modelData;
    },
  };
}

function teamOf(agent: AnyAgent): Set<AnyAgent> {
  const team = new Set([agent]);
  for (const member of team) {
    for (const handoff of member.handoffs) team.add('agent' in handoff ? handoff.agent : handoff);
  }
  return team;
}

function mapItem(item: AgentInputItem, visitor: MessageVisitor): AgentInputItem | undefined {
  switch (item.type) {
    case undefined:
    case 'message':
      visitor.said(speakerOf(item.role), textsIn(item.content));
      return item;
    case 'reasoning':
      // The SDK reaches Anthropic through a model of the AI SDK, and keeps that one's metadata.
      if (isSignedThinking(item.providerData)) return visitor.keepsThinking(textsIn(item.content)) ? item : undefined;
      visitor.said('model', undefined);
      return item;
    case 'function_call':
      visitor.call(item.callId, item.name, item.arguments, isOfProgram(item));
      return item;
    case 'shell_call':
      visitor.call(item.callId, 'shell', item.action, isOfProgram(item));
      return item;
    case 'apply_patch_call':
      visitor.call(item.callId, 'apply_patch', item.operation, isOfProgram(item));
      return item;
    case 'function_call_result': {
      const sent = (text: string): string => visitor.text({ callId: item.callId, tool: item.name, text });
      return isOfProgram(item) ? item : { ...item, output: mapOutput(item.output, sent) };
    }
    case 'shell_call_output':
    case 'apply_patch_call_output': {
      const call = { callId: item.callId, tool: item.type.replace('_call_output', '') };
      return isOfProgram(item) ? item : mapShaped(item, call, visitor);
    }
    default:
      if (item.type.endsWith('_call')) visitor.said('model', undefined);
      return item;
  }
}

function mapOutput(output: FunctionOutput, sent: (text: string) => string): FunctionOutput {
  if (typeof output === 'string' || Array.isArray(output)) return mapContent(output, ['input_text'], sent);
  return output.type === 'text' ? { ...output, text: sent(output.text) } : output;
}
