import type { ShortenOptions } from '../api/types.ts';
import type { CompressReport } from '../operations/report.ts';
import type { Store } from '../store/contract.ts';

/** The call that a result answers. */
export interface QueryContext<Message = unknown> {
  readonly toolName: string;
  /** The call's arguments. */
  readonly input: unknown;
  /** The history in the framework's own form, up to and including the message that makes the call. */
  readonly messages: readonly Message[];
}

/** What can be set for all tools or for one. */
export interface ToolOptions<Message = unknown> extends ShortenOptions {
  /** Gives the question that a result should answer, in plain words. What matches it is kept first. */
  readonly query?: ((call: QueryContext<Message>) => string | undefined) | undefined;
  /** Keeps only these fields of each JSON record. */
  readonly fields?: readonly string[] | undefined;
}

type ReportFacts = Pick<CompressReport, 'status' | 'family' | 'ref' | 'inputChars' | 'usedChars' | 'findings'>;

/** What became of one text of a result when it was first sent. */
export interface ResultReport extends ReportFacts {
  readonly tool: string | undefined;
  readonly callId: string;
}

/** The options of every adapter. A budget holds for each text of a result. */
export interface AdapterOptions<Message = unknown> extends ToolOptions<Message> {
  /** By tool name, the options that go over the others for that tool. */
  readonly perTool?: Readonly<Record<string, ToolOptions<Message>>> | undefined;
  /** Where originals are kept. A new `memoryStore()` by default. */
  readonly store?: Store | undefined;
  /**
   * A hard cap on all tool results of a conversation together. Past it, the oldest are packed down to their outcome,
   * failure lines and ref. That edits the history, which costs the prompt cache and voids signed thinking blocks.
   */
  readonly historyBudgetChars?: number | undefined;
  /** Hears of each result once, whether or not it was shortened. */
  readonly onResult?: ((result: ResultReport) => void) | undefined;
  /** Hears of each failure, since none is thrown into the agent's loop. */
  readonly onError?: ((error: Error) => void) | undefined;
}
