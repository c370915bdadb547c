// Codex's transcript has the items of OpenAI's Responses API, and beside them its own record of each finished call.
import { argumentsOf } from '../../history/conversation.ts';
import { type Json, listOf, textsIn } from '../../history/formats/format.ts';
import { responses } from '../../history/formats/responses.ts';
import type { TranscriptFormat } from '../common/contract.ts';
import { textOfBlocks } from '../common/payload.ts';
import { isOfScript } from './events.ts';

/** The host's lines in front of a result. A result that we shortened has only the one with the exit code. */
const ENVELOPE =
  /^(?:(?:Chunk ID|Wall time|Original token count|Total output lines|Exit code|Process|Script)\b.*\n){1,6}Output:(?:\n|$)|^Process exited with code .*\n/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const STILL_RUNNING = /^Process running with session ID (\d+)$/m;
/** What the host itself says in the user's role. */
const NOTICE = /^(?:<[a-z]+(?:_[a-z]+)+>|# AGENTS\.md instructions)/;
/** A script has printed a result if it printed so much of its start. */
const START_CHARS = 200;

export const transcript: TranscriptFormat = {
  // The host cuts the middle out of more than 10,000 bytes, with the guidance.
  mostIndexChars: 9000,
  tidy: itemsOf,
  visit(item, visitor) {
    responses.mapMessage(item, {
      ...visitor,
      said: (by, texts) =>
        visitor.said(by === 'user' && NOTICE.test([texts].flat()[0] as string) ? 'system' : by, texts),
      text: (result) => visitor.text({ ...result, exitCode: item.exitCode }),
    });
  },
  summaryIn: (records) => records.findLast((record) => record?.type === 'compacted')?.payload?.message,
};

/** The conversation, with each result as one bare text. The copies in a record of a compaction are passed over. */
function itemsOf(records: readonly Json[]): Json[] {
  const items: Json[] = [];
  const failedCalls = new Set<unknown>();
  /** A slow command's later output comes through other calls, which name its process. */
  const [callOfProcess, firstCalls] = [new Map<string, string>(), new Map<string, string | undefined>()];
  let ofScript: string[] = [];
  for (const record of records) {
    const item = record?.payload;
    if (record?.type === 'event_msg' && item?.type === 'item_completed') {
      if (item.item?.status === 'failed') failedCalls.add(item.item.id);
      const made = isOfScript(item.item?.id) ? callOfScript(item.item) : [];
      items.push(...made);
      if (made[1]?.output.trim()) ofScript.push(made[1].output.trim().slice(0, START_CHARS));
    }
    if (record?.type !== 'response_item' || !item) continue;
    if (item.name === 'write_stdin' && item.arguments) {
      firstCalls.set(item.call_id, callOfProcess.get(String(Object(argumentsOf(item.arguments)).session_id)));
    }
    if (item.output === undefined) {
      items.push(item.namespace?.startsWith?.('mcp__') ? { ...item, name: `${item.namespace}__${item.name}` } : item);
      continue;
    }

    const [first = '', ...rest] = [textsIn(item.output)].flat().filter((text) => typeof text === 'string');
    const envelope = ENVELOPE.exec(first)?.[0] ?? '';
    const call_id = firstCalls.get(item.call_id) ?? item.call_id;
    const [running, exitCode] = [STILL_RUNNING.exec(envelope)?.[1], EXIT_CODE.exec(envelope)?.[1]];
    if (running) callOfProcess.set(running, call_id);
    let parts = [first.slice(envelope.length), ...rest].filter(Boolean);
    if (envelope.startsWith('Script ')) {
      parts = parts.filter((part) => !ofScript.some((start) => repeats(part, start)));
      ofScript = [];
      if (parts.length === 0) continue;
    }
    const status = failedCalls.has(item.call_id) || envelope.startsWith('Script failed') ? 'failed' : item.status;
    items.push({ ...item, call_id, status, output: parts.join('\n'), exitCode: exitCode && Number(exitCode) });
  }
  return items;
}

/** A script prints a result as it is, or inside JSON. */
const repeats = (printed: string, start: string): boolean =>
  printed.includes(start) || printed.includes(JSON.stringify(start).slice(1, -1));

/** In code mode, only the host's own record tells what a script ran, and how that ended. */
function callOfScript(done: Json): Json[] {
  const pair = (name: string, input: unknown, output: unknown): Json[] => [
    { type: 'function_call', call_id: done.id, name, arguments: input },
    {
      type: 'function_call_output',
      call_id: done.id,
      status: done.status,
      exitCode: done.exit_code ?? undefined,
      output: typeof output === 'string' ? output : '',
    },
  ];
  if (done.type === 'CommandExecution') {
    return pair('exec_command', { cmd: listOf(done.command).at(-1) }, done.aggregated_output);
  }
  if (done.type !== 'McpToolCall') return [];
  const { content, structuredContent } = done.result ?? {};
  const text = structuredContent ? JSON.stringify(structuredContent) : textOfBlocks(listOf(content));
  return pair(`mcp__${done.server}__${done.tool}`, done.arguments, text || done.error?.message);
}
