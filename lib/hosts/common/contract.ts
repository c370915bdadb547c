import type { MessageVisitor } from '../../history/conversation.ts';
import type { Json } from '../../history/formats/format.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The file names by which our entries are known, wherever the package was installed. */
export const HOOK_FILE = 'trc-hook.cjs';

/** Our folder of reply files, inside a folder of the host's. */
export const REPLY_FOLDER = 'trc-replies';

/** Stands for the system's temporary folder, which a host's pure code cannot look up. */
export const TEMPORARY_FOLDER = Symbol.for('trc.temporary-folder');

/** A file in which the host keeps the whole of an output that it cut. */
export interface FullCopy {
  readonly file: string;
  /** The file must lie directly in this folder. Set when its name came from a tool's text, which anyone can write. */
  readonly within?: string | typeof TEMPORARY_FOLDER | undefined;
}

/** Where the host cuts a reply. */
export interface Ceiling {
  readonly size: number;
  /** The size of the reply that holds `short`, as the host counts it. */
  sizeOf(short: string): number;
}

/** One tool result on its way to the model. */
export interface HostResult {
  readonly tool: string;
  readonly command?: string | undefined;
  readonly exitCode?: number | undefined;
  /** The agent that gets it. */
  readonly listener?: { readonly session: string; readonly agent: string } | undefined;
  /** We cannot tell that the agent still has the earlier results of `listener`, so a repeat is sent again. */
  readonly mayLackEarlierResults?: boolean | undefined;
  /**
   * The agent has a tool list of its own, which may lack our restore tool. After a shell command it is told the
   * command that restores, and any other result goes through.
   */
  readonly mayLackRestoreTool?: boolean | undefined;
  /** How this agent calls the restore tool, if not by the host's usual name. */
  readonly restoreTool?: string | undefined;
  /** The output as far as the payload holds it. Empty when it is only in the full copy. */
  readonly text: string;
  /** Whether `text` is less than the tool printed. */
  readonly wasCut?: boolean | undefined;
  readonly fullCopy?: FullCopy | undefined;
  /** How much the host sends when we stay silent, after its own cuts. A saving is counted against this. */
  readonly hostChars: number;
  readonly ceiling?: Ceiling | undefined;
  /** Set when the result is unusable without a line of the host's transcript. */
  readonly transcript?: Transcript | undefined;
  /** Set when the host takes the new text only from a file. `reply` then gets that file's path in place of the text. */
  readonly replyFile?: { readonly folder: string; contentOf(short: string): string } | undefined;
  reply(short: string): unknown;
  /** Set when an index can reach the model only beside a result. `reply` is absent if that result stays whole. */
  readonly withIndex?: ((reply: unknown, index: string) => unknown) | undefined;
}

export interface Transcript {
  readonly file: string;
  /** Only lines that hold this text are parsed. */
  readonly needle: string;
  /** What a parsed line makes of the result, or nothing if it has no bearing on it. The last such line counts. */
  complete(line: unknown): ResultEvent | IgnoredEvent | undefined;
}

export interface ResultEvent {
  readonly kind: 'result';
  readonly result: HostResult;
}

/** All that a session has held since its start: a file with one record of JSON a line, or those records. */
export type Past =
  { readonly file: string } | { readonly records: readonly unknown[]; readonly mayLackRestoreTool?: boolean };

/** What a host's `transcript.ts` exports. */
export interface TranscriptFormat {
  /** Shows a record to the visitor. It may be of any kind, or undefined for a line that is no JSON. */
  visit(record: Json, visitor: MessageVisitor): void;
  /** The text of the summary that has just replaced the conversation, if the records have it yet. */
  summaryIn?(records: readonly Json[]): unknown;
  /** Makes the records for `visit` of those that the host wrote, where one cannot be read without the others. */
  tidy?(records: readonly Json[]): readonly Json[];
  /** For a record that ends a compaction, whether that replaced the main agent's conversation. */
  hasCompacted?(record: Json): boolean | undefined;
  /** The host would cut a longer index. */
  readonly mostIndexChars?: number;
}

/** A session starts, resumes or is compacted. */
export interface SessionEvent {
  readonly kind: 'session';
  /** The session whose context has lost its earlier results. */
  readonly compacted?: string | undefined;
  /** Given after a compaction, when `guide` can carry the index. */
  readonly past?: Past | undefined;
  /** The transcript, from a host that tells only of a compaction's start. A later result then carries the index. */
  readonly pastToCome?: string | undefined;
  readonly mayLackRestoreTool?: boolean | undefined;
  /** Makes the reply that carries the guidance and the index. Given only when the context is new, and so lacks them. */
  readonly guide?: ((guidance: string) => unknown) | undefined;
  /** The variable that names a file which the host runs before each shell command. */
  readonly envFileVariable?: string | undefined;
}

/** The model calls the restore tool of our plugin. */
export interface RestoreEvent {
  readonly kind: 'restore';
  readonly request: unknown;
  readonly maxChars: number;
  /** Marks a page as the host marks what it does not trust. */
  mark(page: string): string;
  reply(text: string): unknown;
}

export type PassedResult = Pick<HostResult, 'tool' | 'command' | 'text' | 'fullCopy' | 'hostChars'>;

export interface IgnoredEvent {
  readonly kind: 'ignored';
  /** For the statistics, if the event is a result that the model gets. */
  readonly passed?: PassedResult | undefined;
  /** Shown by `doctor`. It holds nothing from the payload. */
  readonly why: string;
}

export type HostEvent = ResultEvent | SessionEvent | RestoreEvent | IgnoredEvent;

/** What each host's `events.ts` exports as `host`. It is loaded at every tool call, so it has only what a hook needs. */
export interface Host {
  /** The name under which the model sees the restore tool. */
  readonly restoreTool: string;
  /** Throws for a payload that is not this host's. `folder` is where the agent works, if the host says. */
  decode(payload: unknown): HostEvent & { readonly folder?: string | undefined };
  /** Where the user's hooks are, on a host that runs them beside a project's on the same result. */
  userHooksFile?(env: Environment, home: string): string;
  /** On a host where a replacement would drop what other hooks add to a result: where those are set, and if any runs. */
  readonly otherHooks?: {
    files(place: {
      env: Environment;
      home: string;
      project: string;
      list(folder: string): readonly string[];
    }): string[];
    runOn(tool: string, settings: readonly unknown[]): boolean;
  };
}
