import * as v from 'valibot';
import { toBytes } from '../base/bytes.ts';
import { findHooks, hookEntry, serverRemarks } from './commands.ts';
import type { Host, HostEvent, Sample, ToolResult } from './contract.ts';
import { type Call, decodeHook, type Envelope, policyWords } from './hook-protocol.ts';
import { checked, commandIn, ignored, isTextBlock, textOfBlocks } from './payload.ts';
import { asList, type Choices, type Entry, fine, type Place, problem, type Setup, warning } from './setup.ts';

/** The host cuts a reply at 2,500 tokens, which it reckons as four bytes each. */
const CEILING_BYTES = 9000;
/** The most of an MCP result that the host sends on. */
const MCP_CHARS = 48_000;
const CUT_NOTICE = 'Warning: truncated output';
const CUT_IN_TRANSCRIPT = /\n\.\.\. (?:command output truncated for persistence|\d+ bytes omitted) \.\.\.\n/;
const DIRECT_TOOLS = ['features', 'code_mode', 'direct_only_tool_namespaces'];

const McpResponse = v.object({ content: v.array(v.unknown()), structuredContent: v.optional(v.unknown()) });
const CommandRecord = v.object({
  payload: v.object({
    item: v.object({ id: v.string(), exit_code: v.number(), aggregated_output: v.nullish(v.string()) }),
  }),
});

function decodeResult(envelope: Envelope, call: Call): HostEvent {
  if (envelope.tool_use_id?.startsWith('exec-')) return ignored('code mode, in which Codex ignores a replacement');
  if (call.tool === 'Bash') return shellResult(envelope, call);
  if (!call.tool.startsWith('mcp__')) return ignored('a result that is left alone');
  const text = textForModel(checked(McpResponse, envelope.tool_response));
  if (text === undefined) return ignored('an MCP result that a text cannot stand for');
  return { kind: 'result', result: { ...call, text, hostChars: Math.min(text.length, MCP_CHARS), ...replacing('') } };
}

/** A reply replaces the host's own line with the exit code, and only the transcript has that code. */
function shellResult(envelope: Envelope, call: Call): HostEvent {
  const { transcript_path: file, tool_use_id: id } = envelope;
  if (!file || !id) return ignored('no transcript to take the exit code from');
  const text = checked(v.string(), envelope.tool_response);
  const wasCut = text.startsWith(CUT_NOTICE);
  const known = { ...call, command: commandIn(envelope.tool_input), text, wasCut, hostChars: text.length };

  const complete = (line: unknown): ToolResult | undefined => {
    if (!v.is(CommandRecord, line) || line.payload.item.id !== id) return undefined;
    const { exit_code: exitCode, aggregated_output: recorded } = line.payload.item;
    const hasMore = wasCut && recorded && recorded.length > text.length;
    // A model that asked for little output gets no more than that, however much the transcript has.
    const size = hasMore ? Math.min(CEILING_BYTES, toBytes(text).length) : CEILING_BYTES;
    const fuller = hasMore ? { text: recorded, wasCut: CUT_IN_TRANSCRIPT.test(recorded) } : {};
    return { ...known, ...fuller, exitCode, ...replacing(`Process exited with code ${exitCode}\n`, size) };
  };
  return { kind: 'result', result: { ...known, ...replacing(''), transcript: { file, clue: id, complete } } };
}

/** The model gets structured content instead of the blocks. Nothing, if a reply would lose an image or digits. */
function textForModel({ content, structuredContent }: v.InferInput<typeof McpResponse>): string | undefined {
  if (!content.every(isTextBlock)) return undefined;
  if (structuredContent === undefined || structuredContent === null) return textOfBlocks(content);
  let isExact = true;
  const text = JSON.stringify(structuredContent, (_, value: unknown) => {
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) isExact = false;
    return value;
  });
  return isExact ? text : undefined;
}

function replacing(opening: string, size = CEILING_BYTES): Pick<ToolResult, 'ceiling' | 'reply'> {
  return {
    ceiling: { size, sizeOf: (short) => toBytes(opening + short).length },
    reply: (short) => ({ continue: false, stopReason: opening + short }),
  };
}

function sample(output: string, transcriptFile: string): Sample {
  const call = { tool_name: 'Bash', tool_use_id: 'sample', tool_response: output };
  return {
    payload: { hook_event_name: 'PostToolUse', transcript_path: transcriptFile, ...call },
    transcript: JSON.stringify({ payload: { item: { id: 'sample', exit_code: 1 } } }),
  };
}

const userFolderOf = (env: Place['env'], home: string): string => env.CODEX_HOME || `${home}/.codex`;

function setup(place: Place, choices: Choices): Setup {
  const userFolder = place.path(userFolderOf(place.env, place.home));
  const folder = place.scope === 'user' ? userFolder : place.path(place.project, '.codex');
  const [hooks, config] = [place.path(folder, 'hooks.json'), place.path(folder, 'config.toml')];
  // Codex runs the hooks of both scopes on one result. Unless they are told apart, the second takes it for a repeat.
  const hook = [...place.hook, 'codex', ...(place.scope === 'user' ? [] : ['--scope', place.scope])];
  const [command, ...args] = place.server;
  // The server gets a bare environment. Passing variables on by name keeps keys and passwords out of the file.
  const fields = { command, args, env_vars: place.storeVariables };
  const direct = ['functions', 'mcp__trc'].map(
    (value): Entry => ({ kind: 'item', path: DIRECT_TOOLS, value, unwanted: !choices.codexDirectTools }),
  );
  const start = hookEntry('SessionStart', [...hook, ...policyWords(choices)]);

  return {
    signs: { folder: userFolder, program: 'codex' },
    files: [
      { file: config, format: 'toml', entries: [{ kind: 'server', path: ['mcp_servers', 'trc'], fields }, ...direct] },
      { file: hooks, format: 'json', entries: [hookEntry('PostToolUse', hook), start, hookEntry('PreCompact', hook)] },
    ],
    inspect(files) {
      const own = (...path: string[]): unknown => files.value(config, 'toml', ...path);
      const user = (...path: string[]): unknown => files.value(place.path(userFolder, 'config.toml'), 'toml', ...path);
      const found = (event: string) => findHooks(files.value(hooks, 'json', 'hooks', event))[0];
      const isApproved = ([event, key]: [string, string]): boolean => {
        const state = ['hooks', 'state', `${hooks}:${key}:${found(event)?.group}:${found(event)?.index}`];
        return user(...state, 'trusted_hash') !== undefined && user(...state, 'enabled') !== false;
      };
      const events = { PostToolUse: 'post_tool_use', SessionStart: 'session_start', PreCompact: 'pre_compact' };
      const isDirect = asList(own(...DIRECT_TOOLS) ?? user(...DIRECT_TOOLS)).includes('functions');
      const remarks = [
        ...serverRemarks(own('mcp_servers', 'trc'), config),
        Object.entries(events).every(isApproved)
          ? fine('the hooks have a trust record; if their commands changed since, approve them again in /hooks')
          : problem('Codex skips hooks until you trust them: start codex, open /hooks and approve the three of trc'),
        isDirect
          ? fine('direct tools are on, so code mode leaves the shell to the hook; scripts cannot call the shell')
          : warning(
              'in code mode, which most Codex models use, nothing is shortened or saved; ' +
                '"trc install codex --codex-direct-tools" changes that',
            ),
      ];
      if (place.scope === 'project' && user('projects', place.project, 'trust_level') !== 'trusted') {
        remarks.push(problem('Codex ignores the .codex folder until you trust this project, which it asks at start'));
      }
      return { command: found('PostToolUse')?.command, remarks };
    },
  };
}

export const host: Host = {
  title: 'Codex CLI',
  restoreTool: 'mcp__trc__restore',
  decode: (payload) => decodeHook(payload, { decodeResult }),
  userHooksFile: (env, home) => `${userFolderOf(env, home)}/hooks.json`,
  sample,
  setup,
};
