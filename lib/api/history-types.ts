import type { HistoryReport, QueryContext } from '../history/report.ts';
import type { CompressReport } from '../operations/report.ts';
import type { Store } from '../store/contract.ts';
import type { ShortenOptions } from './types.ts';

export type { QueryContext };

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

/** The options of every adapter. `budgetChars` and `budgetTokens` hold for each text of a result. */
export interface AdapterOptions<Message = unknown> extends ToolOptions<Message> {
  /** By tool name, the options that go over the others for that tool. */
  readonly perTool?: Readonly<Record<string, ToolOptions<Message>>> | undefined;
  /** Where originals are kept. A new `memoryStore()` by default. */
  readonly store?: Store | undefined;
  /**
   * A hard cap on all tool results of a conversation together. Past it, the oldest are packed down to their outcome, ref
   * and rare names. That is an edit, which costs the prompt cache and the signed thinking before it.
   */
  readonly historyBudgetChars?: number | undefined;
  /** The same, in whatever `countTokens` counts. */
  readonly historyBudgetTokens?: number | undefined;
  /** Hears of each result once, whether or not it was shortened. */
  readonly onResult?: ((result: ResultReport) => void) | undefined;
  /** Hears of each request. */
  readonly onReport?: ((report: HistoryReport) => void) | undefined;
  /** Hears of each failure, since none is thrown into the agent's loop. */
  readonly onError?: ((error: Error) => void) | undefined;
}

/** The options of `compressor.history`. They go over those of the compressor. */
export interface HistoryOptions<Message = unknown> extends AdapterOptions<Message> {
  /** The name of the tool that restores. `restore_result` by default. */
  readonly restoreTool?: string | undefined;
}

export interface HistoryAnswer<Body> {
  /** What to send in place of the body. */
  readonly request: Body;
  readonly report: HistoryReport;
}
