// The parts of MCP's messages that the proxy reads, and the two replies that it words itself.
import * as v from 'valibot';
import { restoreSignature } from '../operations/restore-tool.ts';
import { argumentsSchema } from '../options/tool-arguments.ts';
import { arrayOf, partsOf, valueAt, withMembers } from './raw-json.ts';

/** Since 2026-07-28 there is no handshake, and each request carries these in `_meta`. */
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const CLIENT_KEY = 'io.modelcontextprotocol/clientInfo';

export const Id = v.union([v.string(), v.number()]);
const Named = v.object({ name: v.string() });

export const Request = v.object({ id: Id, method: v.string(), params: v.optional(v.unknown()) });
/** Older servers send requests too, with ids of their own. Only `method` tells those from responses. */
export const Response = v.object({ id: Id, method: v.optional(v.never()), result: v.optional(v.unknown()) });
export const Cancellation = v.object({
  method: v.literal('notifications/cancelled'),
  params: v.object({ requestId: Id }),
});

export const CallParams = v.object({ name: v.string(), arguments: v.optional(v.unknown()) });
export const WithCommand = v.object({ command: v.string() });
/** Codex marks so the calls that a script makes in code mode. */
export const FromScript = v.object({ _meta: v.object({ callId: v.pipe(v.string(), v.startsWith('exec-')) }) });
export const WithTaskId = v.object({ taskId: v.string() });
export const CreatedTask = v.object({ task: WithTaskId });

export const ToolList = v.object({ tools: v.array(Named), nextCursor: v.optional(v.unknown()) });
/** A tool of MCP Apps: its result goes to a web page. */
export const AppTool = v.object({ _meta: v.object({ ui: v.object({}) }) });
export const FinishedResult = v.object({
  content: v.optional(v.array(v.unknown())),
  structuredContent: v.optional(v.unknown()),
  isError: v.optional(v.unknown()),
  resultType: v.optional(v.literal('complete')),
});

export function clientNameIn(params: unknown): string | undefined {
  if (v.is(v.object({ clientInfo: Named }), params)) return params.clientInfo.name;
  return v.is(v.object({ _meta: v.object({ [CLIENT_KEY]: Named }) }), params)
    ? params._meta[CLIENT_KEY].name
    : undefined;
}

/**
 * A page of tools without their output schemas, since a client refuses a result that no longer meets its schema.
 * With `restoreTool`, that tool is added.
 */
export function editedList(response: string, restoreTool: string | undefined): string {
  const result = valueAt(response, 'result');
  const tools = partsOf(valueAt(result, 'tools')).map((tool) => withMembers(tool, { outputSchema: undefined }));
  if (restoreTool) {
    const annotations = { readOnlyHint: true, openWorldHint: false };
    const { description } = restoreSignature;
    const inputSchema = argumentsSchema(restoreSignature);
    tools.push(JSON.stringify({ name: restoreTool, description, inputSchema, annotations }));
  }
  return withMembers(response, { result: withMembers(result, { tools: arrayOf(tools) }) });
}

export interface Page {
  readonly text: string;
  readonly isError: boolean;
}

/** Our own answer to a call, in the protocol generation of the request. */
export function replyTo(request: string, { text, isError }: Page): string {
  const isStateless = v.is(v.object({ _meta: v.object({ [VERSION_KEY]: v.string() }) }), JSON.parse(request).params);
  const result = {
    content: [{ type: 'text', text }],
    ...(isError && { isError }),
    ...(isStateless && { resultType: 'complete' }),
  };
  return `{"jsonrpc":"2.0","id":${valueAt(request, 'id')},"result":${JSON.stringify(result)}}`;
}
