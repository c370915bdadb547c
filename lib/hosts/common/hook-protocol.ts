// What the command hooks of Claude Code and Codex have in common. Gemini CLI shares their envelope.
import * as v from 'valibot';
import type { Host, HostEvent, HostResult } from './contract.ts';
import { checked, ignored } from './payload.ts';

const HookPayload = v.object({
  hook_event_name: v.string(),
  session_id: v.nullish(v.string()),
  agent_id: v.nullish(v.string()),
  agent_type: v.nullish(v.string()),
  cwd: v.nullish(v.string()),
  source: v.nullish(v.string()),
  transcript_path: v.nullish(v.string()),
  tool_name: v.nullish(v.string()),
  tool_use_id: v.nullish(v.string()),
  tool_input: v.optional(v.unknown()),
  tool_response: v.optional(v.unknown()),
});
export type HookPayload = v.InferInput<typeof HookPayload>;

/** The built-in subagents of Codex and of Claude Code that get every tool of the main agent. */
const AGENTS_WITH_ALL_TOOLS = ['default', 'general-purpose'];

/** Which tool made a result, and for which agent. */
export type Origin = Pick<HostResult, 'tool' | 'listener' | 'mayLackRestoreTool'>;

interface Particulars {
  readonly envFileVariable?: string;
  /** Where a subagent's transcript is, if a payload names only the main agent's. */
  transcriptOfSubagent?(main: string, agent: string): string;
}

/** A host's `decode`, given the way that it reports a tool's result. */
export function hookDecoder(
  decodeResult: (payload: HookPayload, origin: Origin) => HostEvent,
  { envFileVariable, transcriptOfSubagent }: Particulars = {},
): Host['decode'] {
  const eventOf = (payload: HookPayload): HostEvent => {
    const { source, agent_id: agent } = payload;
    const session = payload.session_id ?? undefined;
    const mayLackRestoreTool = !AGENTS_WITH_ALL_TOOLS.includes(payload.agent_type ?? 'default');
    switch (payload.hook_event_name) {
      case 'PostToolUse':
      case 'AfterTool': {
        const listener = session ? { session, agent: agent ?? 'main' } : undefined;
        return decodeResult(payload, { tool: payload.tool_name ?? '', listener, mayLackRestoreTool });
      }
      case 'SessionStart': {
        const main = payload.transcript_path ?? '';
        const file = (agent && transcriptOfSubagent?.(main, agent)) || main;
        return {
          kind: 'session',
          compacted: source === 'compact' || source === 'clear' ? session : undefined,
          past: source === 'compact' ? { file } : undefined,
          mayLackRestoreTool,
          // A resumed or forked session still has the guidance of its start.
          guide: source === 'resume' || source === 'fork' ? undefined : guide,
          envFileVariable,
        };
      }
      case 'PreCompact':
      case 'PostCompact':
        return { kind: 'session', compacted: session };
      default:
        return ignored('an event that needs no answer');
    }
  };
  return (input) => {
    const payload = checked(HookPayload, input);
    return { ...eventOf(payload), folder: payload.cwd ?? undefined };
  };
}

function guide(additionalContext: string): unknown {
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } };
}
