// Payloads in the shapes that each host sends, for a shell command and for an MCP tool, and the way to read a reply.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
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

const untrusted = (text) => `<untrusted_context>\n${text}\n</untrusted_context>`;

/** A call of Gemini's main agent, whose transcript lists it, or else `mainAgentsCall`. */
export function afterTool(tool_name, tool_input, llmContent, mainAgentsCall = { name: tool_name, args: tool_input }) {
  const transcript_path = put(
    join(scratch(), 'chats/session.jsonl'),
    `${JSON.stringify({ toolCalls: [mainAgentsCall] })}\n`,
  );
  const call = { tool_name, tool_input, tool_response: { llmContent } };
  return { session_id: 'session-1', hook_event_name: 'AfterTool', transcript_path, ...call };
}

const piCall = (toolName, input, text) => ({
  toolName,
  input,
  content: blocks(text),
  session: 'session-1',
  activeTools: ['mcp__trc__restore'],
});
const copilotCall = (toolName, toolArgs, textResultForLlm) => ({
  sessionId: 'session-1',
  toolName,
  toolArgs,
  toolResult: { resultType: 'success', textResultForLlm },
});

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
      agent: 'build',
      input: { tool: 'bash', sessionID: 'session-1', args: { command } },
      output: { title: command, output, metadata: { exit: 0, truncated: false } },
    }),
    mcp: (text, server = 'logs', tool = 'fetch') => ({
      agent: 'build',
      input: { tool: `${server}_${tool}`, sessionID: 'session-1' },
      output: { content: blocks(text) },
    }),
    textOf: (reply) => reply.output ?? reply.content[0].text,
    compaction: { type: 'session.compacted', properties: { sessionID: 'session-1' } },
  },
  hermes: {
    shell: (output, command = 'make') => ({
      tool: 'terminal',
      session: 'session-1',
      args: { command },
      result: JSON.stringify({ output, exit_code: 0, error: null }),
    }),
    mcp: (result, server = 'logs', tool = 'fetch') => ({ tool: `mcp__${server}__${tool}`, args: {}, result }),
    textOf: (reply) => reply.result,
  },
  pi: {
    shell: (text, command = 'make') => ({ ...piCall('bash', { command }, text), exitCode: 0 }),
    mcp: (text, server = 'logs', tool = 'fetch') => piCall(`mcp__${server}__${tool}`, {}, text),
    textOf: (reply) => reply.content[0].text,
    compaction: { compacted: 'session-1' },
  },
  copilot: {
    shell: (text, command = 'make') =>
      copilotCall('bash', { command }, `${text}\n<shellId: 0 completed with exit code 0>`),
    mcp: (text, server = 'logs', tool = 'fetch') => copilotCall(`${server}-${tool}`, {}, text),
    textOf: (reply) => reply.modifiedResult.textResultForLlm,
    compaction: { sessionId: 'session-1', trigger: 'auto' },
  },
  gemini: {
    shell: (text, command = 'make') =>
      afterTool('run_shell_command', { command }, untrusted(`Output: ${text}\nProcess Group PGID: 7`)),
    mcp: (text, server = 'logs', tool = 'fetch') => afterTool(`mcp_${server}_${tool}`, {}, [{ text: untrusted(text) }]),
    textOf: (reply) => readFileSync(reply.hookSpecificOutput.tailToolCallRequest.args.file_path, 'utf8'),
  },
};
calls.kilo = calls.opencode;

/** Sends one payload through the real `trc hook`. Returns the parsed reply, or nothing for silence. */
export function hook(host, payload, { flags = [], ...options } = {}) {
  const input = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const { status, stdout, stderr } = trc(['hook', host, ...flags], { input, ...options });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout === '' ? undefined : JSON.parse(stdout);
}

export const totalsIn = (home) => JSON.parse(trc(['stats', '--json'], { home }).stdout).totals;
