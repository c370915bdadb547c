// A message of OpenCode is `{ info, parts }`, in a saved session and in a request. A tool's part holds call and result.
import * as v from 'valibot';
import type { MessageVisitor } from '../../history/conversation.ts';
import { type Json, listOf, speakerOf, textsIn } from '../../history/formats/format.ts';
import type { TranscriptFormat } from '../common/contract.ts';
import { checked } from '../common/payload.ts';
import type { ReadRequest } from '../common/request.ts';
import { hasAllTools, host } from './events.ts';

const Request = v.object({ messages: v.array(v.any()) });

const isTool = (part: Json): boolean => part?.type === 'tool';

function isSigned({ metadata }: Json): boolean {
  const signed = metadata?.anthropic ?? metadata?.bedrock;
  return (signed?.signature ?? signed?.redactedData) != null;
}

/** The host sends nothing of a reply that ended in an error, unless the user stopped it. */
const isSent = (info: Json): boolean => !info.error || info.error.name === 'MessageAbortedError';

function mapTurn(message: Json, visitor: MessageVisitor): Json {
  const parts = message.parts.filter((part: Json) => {
    if (part.type === 'reasoning' && isSigned(part)) return visitor.keepsThinking(part.text);
    if (part.type === 'text' && !part.ignored) visitor.said(speakerOf(message.info.role), part.text);
    // A skill is instructions, which the host's own pruning spares too.
    const isLeftAlone = part.tool === 'skill' || part.metadata?.providerExecuted === true;
    if (isTool(part)) visitor.call(part.callID, part.tool, part.state.input, isLeftAlone);
    return true;
  });
  return { ...message, parts };
}

function mapResult(part: Json, visitor: MessageVisitor): Json {
  const { callID: callId, tool, state } = part;
  const { status, metadata } = state;
  const exitCode = Number.isInteger(metadata?.exit) ? metadata.exit : undefined;
  const sent = (text: string): string => visitor.text({ callId, tool, text, exitCode, failed: status === 'error' });
  if (status === 'completed') return { ...part, state: { ...state, output: sent(state.output) } };
  if (status !== 'error') return part;
  // Of a command that the user stopped, the model gets what it had printed.
  if (metadata?.interrupted === true && typeof metadata.output === 'string') {
    return { ...part, state: { ...state, metadata: { ...metadata, output: sent(metadata.output) } } };
  }
  return { ...part, state: { ...state, error: sent(state.error) } };
}

export const transcript: TranscriptFormat = {
  visit(message, visitor) {
    mapTurn(message, visitor);
    for (const part of message.parts.filter(isTool)) mapResult(part, visitor);
  },
  summaryIn: (messages) =>
    textsIn(
      listOf(messages.findLast((one) => one?.info?.summary === true)?.parts).filter(({ type }) => type === 'text'),
    ),
};

export const readRequest: ReadRequest = (payload) => {
  const { messages } = checked(Request, payload);
  const { agent, sessionID } = messages.findLast((message) => message?.info?.role === 'user')?.info ?? {};
  return {
    messages,
    session: sessionID,
    restoreTool: hasAllTools(agent) ? host.restoreTool : undefined,
    mapMessage(half, visitor) {
      if (!Array.isArray(half)) return isSent(half.info) ? mapTurn(half, visitor) : half;
      // A result that the host has pruned keeps its text, which is no longer sent.
      return half.map((part) => (part.state.time?.compacted ? part : mapResult(part, visitor)));
    },
    halves: {
      split: (message) => [message, isSent(message.info) ? message.parts.filter(isTool) : []],
      join(turn, results) {
        let next = 0;
        return { ...turn, parts: turn.parts.map((part: Json) => (isTool(part) ? results[next++] : part)) };
      },
    },
  };
};
