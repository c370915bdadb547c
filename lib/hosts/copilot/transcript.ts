// Copilot's transcript is a log of events, one a line, with those of subagents among them.
import { type Json, listOf } from '../../history/formats/format.ts';
import type { TranscriptFormat } from '../common/contract.ts';
import { splitRemark } from '../common/payload.ts';
import { exitCodeIn, LATER_OUTPUT_TOOL, REMARK } from './events.ts';

const COMPACTED = 'session.compaction_complete';
/** What hooks added to a result follows this line, an earlier index too. */
const ADDED = /\n\nTool "[^"\n]+" succeeded\. Additional guidance from postToolUse hooks:\n/;

const isMainAgents = (event: Json): boolean => event?.data && !event.agentId && !event.data.parentToolCallId;

export const transcript: TranscriptFormat = {
  // As much as the other hosts take. A longer one was not tried.
  mostIndexChars: 9000,
  /** A slow command's later output comes through other calls. It is given to the call that started the command. */
  tidy(records) {
    const [callOfShell, shellOfCall] = [new Map<string, string>(), new Map<string, string>()];
    return records.filter(isMainAgents).map((event) => {
      const { toolCallId, toolName, arguments: input, result } = event.data;
      if (toolName === LATER_OUTPUT_TOOL) shellOfCall.set(toolCallId, input?.shellId);
      if (typeof result?.content !== 'string') return event;
      const [text, remark] = splitRemark(result.content.split(ADDED)[0], REMARK);
      const [asked, named] = [shellOfCall.get(toolCallId), /shellId: ([^\s>]+)/.exec(remark)?.[1]];
      if (named && !asked) callOfShell.set(named, toolCallId);
      const first = (asked && callOfShell.get(asked)) ?? toolCallId;
      return { ...event, data: { ...event.data, toolCallId: first, text, exitCode: exitCodeIn(remark) } };
    });
  },
  visit({ type, data }, visitor) {
    if (type === 'user.message') visitor.said(data.source ? 'system' : 'user', data.content);
    if (type === 'assistant.message') {
      visitor.said('model', data.content);
      for (const call of listOf(data.toolRequests)) visitor.call(call.toolCallId, call.name, call.arguments);
    }
    if (type === 'tool.execution_complete') {
      const { toolCallId: callId, text = data.error?.message ?? '', exitCode, success } = data;
      visitor.text({ callId, text, exitCode, failed: success === false });
    }
  },
  summaryIn: (records) =>
    records.findLast((event) => event?.type === COMPACTED && isMainAgents(event))?.data.summaryContent,
  hasCompacted: (event) => (event?.type === COMPACTED ? isMainAgents(event) && event.data.success === true : undefined),
};
