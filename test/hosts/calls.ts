// Payloads in the shapes that each host sends, for a shell command and for an MCP tool, and the way to read a reply.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { scratch, trc } from '../support/cli.ts';
import { put } from '../support/files.ts';

export const blocks = (...texts) => texts.map((text) => ({ type: 'text', text }));

export const postToolUse = (tool_name, tool_response, more) => ({
  session_id: 'session-1',
  hook_event_name: 'PostToolUse',
  tool_use_id: 'call_1',
  tool_name,
  tool_response,
  ...more,
});

export function codexTranscript(item) {
  const lines = [
    { payload: { type: 'function_call', call_id: 'call_1' } },
    { payload: { item: { id: 'call_1', ...item } } },
  ];
  return put(
    join(scratch(), 'rollout.jsonl'),
    `${lines.map((line) => JSON.stringify(line)).join('\n')}\n{"payload":{"item":{"id":"call_1`,
  );
}

export const calls = {
  'claude-code': {
    shell: (stdout, command = 'make') =>
      postToolUse('Bash', { stdout, stderr: '', interrupted: false }, { tool_input: { command } }),
    mcp: (text, server = 'logs', tool = 'fetch') => postToolUse(`mcp__${server}__${tool}`, blocks(text)),
    textOf: ({ hookSpecificOutput: { updatedToolOutput: output } }) => output.stdout ?? output[0].text ?? output,
    compaction: { session_id: 'session-1', hook_event_name: 'PreCompact' },
  },
  codex: {
    shell: (text, command = 'make') =>
      postToolUse('Bash', text, { tool_input: { command }, transcript_path: codexTranscript({ exit_code: 0 }) }),
    mcp: (text, server = 'logs', tool = 'fetch') => postToolUse(`mcp__${server}__${tool}`, { content: blocks(text) }),
    textOf: (reply) => reply.stopReason,
    compaction: { session_id: 'session-1', hook_event_name: 'SessionStart', source: 'compact' },
  },
  opencode: {
    shell: (output, command = 'make') => ({
      input: { tool: 'bash', sessionID: 'session-1', args: { command } },
      output: { title: command, output, metadata: { exit: 0, truncated: false } },
    }),
    mcp: (text, server = 'logs', tool = 'fetch') => ({
      input: { tool: `${server}_${tool}`, sessionID: 'session-1' },
      output: { content: blocks(text) },
    }),
    textOf: (reply) => reply.output ?? reply.content[0].text,
    compaction: { type: 'session.compacted', properties: { sessionID: 'session-1' } },
  },
  hermes: {
    shell: (output, command = 'make') => ({
      tool: 'terminal',
      args: { command },
      result: JSON.stringify({ output, exit_code: 0, error: null }),
    }),
    mcp: (result, server = 'logs', tool = 'fetch') => ({ tool: `mcp__${server}__${tool}`, args: {}, result }),
    textOf: (reply) => reply.result,
  },
};

/** Sends one payload through the real `trc hook`. Returns the parsed reply, or nothing for silence. */
export function hook(host, payload, { flags = [], ...options } = {}) {
  const input = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const { status, stdout, stderr } = trc(['hook', host, ...flags], { input, ...options });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout === '' ? undefined : JSON.parse(stdout);
}

export const totalsIn = (home) => JSON.parse(trc(['stats', '--json'], { home }).stdout).totals;
