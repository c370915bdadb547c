// What the command hooks of Claude Code and of Codex have in common.
import * as v from 'valibot';
import type { HostEvent, ToolResult } from './contract.ts';
import { checked, ignored } from './payload.ts';

const Envelope = v.object({
  hook_event_name: v.string(),
  session_id: v.nullish(v.string()),
  agent_id: v.nullish(v.string()),
  cwd: v.nullish(v.string()),
  source: v.nullish(v.string()),
  transcript_path: v.nullish(v.string()),
  tool_name: v.nullish(v.string()),
  tool_use_id: v.nullish(v.string()),
  tool_input: v.optional(v.unknown()),
  tool_response: v.optional(v.unknown()),
});
export type Envelope = v.InferInput<typeof Envelope>;

/** What is known of a result before its response is looked at. */
export type Call = Pick<ToolResult, 'tool' | 'listener'>;

export interface Dialect {
  decodeResult(envelope: Envelope, call: Call): HostEvent;
  readonly preludeVariable?: string;
}

export function decodeHook(payload: unknown, dialect: Dialect): HostEvent & { readonly folder: string | undefined } {
  const envelope = checked(Envelope, payload);
  return { ...eventOf(envelope, dialect), folder: envelope.cwd ?? undefined };
}

function eventOf(envelope: Envelope, { decodeResult, preludeVariable }: Dialect): HostEvent {
  const { source, tool_name: tool } = envelope;
  const session = envelope.session_id ?? undefined;
  switch (envelope.hook_event_name) {
    case 'PostToolUse': {
      const listener = session ? { session, agent: envelope.agent_id ?? 'main' } : undefined;
      return decodeResult(envelope, { tool: tool ?? '', listener });
    }
    case 'SessionStart':
      return {
        kind: 'session',
        compacted: source === 'compact' || source === 'clear' ? session : undefined,
        // A resumed session still has the guidance of its start.
        guide: source === 'resume' ? undefined : guide,
        preludeVariable,
      };
    case 'PreCompact':
    case 'PostCompact':
      return { kind: 'session', compacted: session };
    default:
      return ignored('an event that needs no answer');
  }
}

function guide(additionalContext: string): unknown {
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } };
}
