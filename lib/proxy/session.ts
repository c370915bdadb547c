import * as v from 'valibot';
import { parsedOrNothing } from '../base/json.ts';
import { mayHoldRun, protectedReason } from '../engine/classify/protected.ts';
import { isSmall } from '../operations/request.ts';
import type { CompressSettings } from '../options/compress.ts';
import * as mcp from './messages.ts';

const RESTORE_TOOL = 'restore_result';

/** What is known of the call that a result answers. */
export interface Call {
  readonly tool: string;
  /** The `command` among its arguments, which tells a file read through a server that runs a shell. */
  readonly command: string | undefined;
  readonly client: string | undefined;
  readonly restoreTool: string;
}

type Id = v.InferOutput<typeof mcp.Id>;
type Awaited = { readonly kind: 'list' | 'other' } | { readonly kind: 'result'; readonly call: Call };

export type ClientStep =
  { readonly kind: 'pass' } | { readonly kind: 'restore'; readonly args: unknown; readonly tool: string };

export type ServerStep =
  | { readonly kind: 'pass' }
  /** A finished result that passes, and counts in the statistics. */
  | { readonly kind: 'count'; readonly call: Call }
  | { readonly kind: 'replace'; readonly line: string }
  | { readonly kind: 'shorten'; readonly id: Id; readonly call: Call };

const PASS = { kind: 'pass' } as const;

/** Follows one connection, and says what to do with each line. What it does not understand passes. */
export class Session {
  readonly #settings: CompressSettings;
  readonly #canRestore: boolean;
  readonly #budgetTokens: number;
  /** The client's requests that have no answer yet. `1` and `"1"` are different ids. */
  readonly #awaited = new Map<Id, Awaited>();
  readonly #beingShortened = new Set<Id>();
  readonly #tasks = new Map<string, Call>();
  readonly #serverTools = new Set<string>();
  readonly #appTools = new Set<string>();
  #client: string | undefined;
  #hasUneditedList = false;

  constructor(settings: CompressSettings, canRestore: boolean, budgetTokens: number = Number.POSITIVE_INFINITY) {
    this.#budgetTokens = budgetTokens;
    this.#settings = settings;
    this.#canRestore = canRestore;
  }

  /** How many requests the server still owes an answer. */
  get unanswered(): number {
    return this.#awaited.size;
  }

  fromClient(line: string): ClientStep {
    const message = parsedOrNothing(line);
    // A batch passes untouched, so the client may hold a list with output schemas and no restore tool.
    if (Array.isArray(message)) this.#hasUneditedList ||= message.some((item) => item?.method === 'tools/list');
    if (v.is(mcp.Cancellation, message)) {
      this.#awaited.delete(message.params.requestId);
      this.#beingShortened.delete(message.params.requestId);
    }
    if (!v.is(mcp.Request, message)) return PASS;

    const { id, method, params } = message;
    this.#client ??= mcp.clientNameIn(params);
    // A subscription stays open for as long as the connection does, so no answer is owed.
    if (method === 'subscriptions/listen') return PASS;
    if (this.#canRestore && method === 'tools/call' && v.is(mcp.CallParams, params)) {
      if (params.name === this.#restoreTool) return { kind: 'restore', args: params.arguments, tool: params.name };
    }
    const call = this.#callOf(method, params);
    this.#awaited.set(id, call ? { kind: 'result', call } : { kind: method === 'tools/list' ? 'list' : 'other' });
    return PASS;
  }

  fromServer(line: string): ServerStep {
    const message = this.#awaited.size > 0 ? parsedOrNothing(line) : undefined;
    if (!v.is(mcp.Response, message)) return PASS;
    const { id, result } = message;
    const awaited = this.#awaited.get(id);
    this.#awaited.delete(id);

    if (awaited?.kind === 'list' && v.is(mcp.ToolList, result)) return this.#editList(line, result);
    if (awaited?.kind !== 'result') return PASS;
    const { call } = awaited;
    if (v.is(mcp.CreatedTask, result)) {
      this.#tasks.set(result.task.taskId, call);
      return PASS;
    }
    if (!v.is(mcp.FinishedResult, result)) return PASS;
    if (this.#isSmall(line) || this.#staysWhole(call)) return this.#canRestore ? { kind: 'count', call } : PASS;
    this.#beingShortened.add(id);
    return { kind: 'shorten', id, call };
  }

  /** Ends a `shorten` step. False if the client has cancelled the call meanwhile, and so will not read the result. */
  finish(id: Id): boolean {
    return this.#beingShortened.delete(id);
  }

  /** A server's own tool keeps its name, and ours gives way. */
  get #restoreTool(): string {
    let name = RESTORE_TOOL;
    while (this.#serverTools.has(name)) name = `trc_${name}`;
    return name;
  }

  #callOf(method: string, params: unknown): Call | undefined {
    if (v.is(mcp.FromScript, params)) return undefined;
    if (method === 'tasks/result' && v.is(mcp.WithTaskId, params)) return this.#tasks.get(params.taskId);
    if (method !== 'tools/call' || !v.is(mcp.CallParams, params)) return undefined;
    const command = v.is(mcp.WithCommand, params.arguments) ? params.arguments.command : undefined;
    return { tool: params.name, command, client: this.#client, restoreTool: this.#restoreTool };
  }

  #editList(line: string, { tools, nextCursor }: v.InferInput<typeof mcp.ToolList>): ServerStep {
    for (const tool of tools) {
      this.#serverTools.add(tool.name);
      if (v.is(mcp.AppTool, tool)) this.#appTools.add(tool.name);
    }
    // An empty cursor is a cursor.
    const isLastPage = nextCursor === undefined || nextCursor === null;
    return {
      kind: 'replace',
      line: mcp.editedList(line, isLastPage && this.#canRestore ? this.#restoreTool : undefined),
    };
  }

  /** No text in a line is longer than the line, and a character is at most three tokens. */
  #isSmall({ length }: string): boolean {
    return isSmall(length, this.#settings) && 3 * length <= this.#budgetTokens;
  }

  #staysWhole({ tool, command }: Call): boolean {
    if (this.#hasUneditedList || this.#appTools.has(tool)) return true;
    const { skipTools, maxProtectedChars } = this.#settings;
    const origin = { tool, command, skipTools };
    return maxProtectedChars === undefined && protectedReason('', origin) !== undefined && !mayHoldRun(origin);
  }
}
