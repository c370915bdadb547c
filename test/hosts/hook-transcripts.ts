// Transcripts in the shapes that the hosts with command hooks write, less the fields that we do not read.
// A call is `{ command, text, exitCode }`.
import { join } from 'node:path';
import { scratch } from '../support/cli.ts';
import { put } from '../support/files.ts';

export const linesOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const transcriptOf = (records) => put(join(scratch(), 'session.jsonl'), linesOf(records));

export const responseItem = (payload) => ({ type: 'response_item', payload });
export const finishedItem = (item) => ({ type: 'event_msg', payload: { type: 'item_completed', item } });

export const recordsOfCall = {
  'claude-code'({ command, text, exitCode = 0 }, id) {
    const content = exitCode ? `Exit code ${exitCode}\n${text}` : text;
    const turn = (type, block) => ({
      type,
      uuid: `${type}-${id}`,
      isSidechain: false,
      message: { role: type, content: [block] },
    });
    return [
      turn('assistant', { type: 'tool_use', id, name: 'Bash', input: { command } }),
      {
        ...turn('user', { type: 'tool_result', tool_use_id: id, content, is_error: exitCode !== 0 }),
        toolUseResult: exitCode ? `Error: ${content}` : { stdout: text, stderr: '', interrupted: false },
      },
    ];
  },
  codex({ command, text, exitCode = 0 }, id) {
    const envelope = `Chunk ID: 80e980\nWall time: 0.0100 seconds\nProcess exited with code ${exitCode}\nOriginal token count: 9\nOutput:\n`;
    const ending = { status: exitCode ? 'failed' : 'completed', aggregated_output: text, exit_code: exitCode };
    return [
      responseItem({
        type: 'function_call',
        name: 'exec_command',
        arguments: JSON.stringify({ cmd: command }),
        call_id: id,
      }),
      finishedItem({ type: 'CommandExecution', id, command: ['/bin/bash', '-c', command], ...ending }),
      responseItem({ type: 'function_call_output', call_id: id, output: envelope + text }),
    ];
  },
  copilot({ command, text, exitCode = 0 }, toolCallId) {
    const content = `${text}\n<shellId: ${toolCallId} completed with exit code ${exitCode}>`;
    const input = { command, description: 'A step' };
    return [
      {
        type: 'assistant.message',
        data: { content: '', toolRequests: [{ toolCallId, name: 'bash', arguments: input }] },
      },
      { type: 'tool.execution_start', data: { toolCallId, toolName: 'bash', arguments: input } },
      {
        type: 'tool.execution_complete',
        data: { toolCallId, success: true, result: { content, detailedContent: content } },
      },
    ];
  },
};

export const recordsOf = (host, calls) => calls.flatMap((call, at) => recordsOfCall[host](call, `call_${at}`));

export const afterCompaction = (transcript_path, more) => ({
  session_id: 'session-1',
  hook_event_name: 'SessionStart',
  source: 'compact',
  transcript_path,
  ...more,
});
