export type Environment = Readonly<Record<string, string | undefined>>;

/** A file in which the host keeps the whole of an output that it cut. */
export interface FullCopy {
  readonly file: string;
  /** Set when the name came out of text, which anyone could have written: the file must lie directly in this folder. */
  readonly within?: string | undefined;
}

/** Where the host cuts a reply. */
export interface Ceiling {
  readonly size: number;
  /** The size of the reply that holds `short`, as the host counts it. */
  sizeOf(short: string): number;
}

/** One tool result on its way to the model. */
export interface ToolResult {
  readonly tool: string;
  readonly command?: string | undefined;
  readonly exitCode?: number | undefined;
  /** Who reads it. Absent where the host would not tell us that they have forgotten it. */
  readonly listener?: { readonly session: string; readonly agent: string } | undefined;
  /** The output as far as the payload holds it. Empty when it is only in the full copy. */
  readonly text: string;
  /** Whether `text` is less than the tool printed. */
  readonly wasCut?: boolean | undefined;
  readonly fullCopy?: FullCopy | undefined;
  /** How much the host sends when we stay silent. */
  readonly hostChars: number;
  readonly ceiling?: Ceiling | undefined;
  /** Set when the result is unusable without a line of the host's transcript. */
  readonly transcript?: Transcript | undefined;
  reply(short: string): unknown;
}

export interface Transcript {
  readonly file: string;
  /** Text that the wanted line holds. */
  readonly clue: string;
  /** The complete result, if this parsed line is the wanted one. */
  complete(line: unknown): ToolResult | undefined;
}

export type HostEvent =
  | { readonly kind: 'result'; readonly result: ToolResult }
  | {
      readonly kind: 'session';
      /** The session whose context has lost its earlier results. */
      readonly compacted?: string | undefined;
      /** Given when the context is new, and so lacks the guidance. */
      readonly guide?: ((guidance: string) => unknown) | undefined;
      /** The variable that names a file which the host runs before each shell command. */
      readonly preludeVariable?: string | undefined;
    }
  | { readonly kind: 'restore'; readonly request: unknown; readonly maxChars: number; reply(text: string): unknown }
  /** `why` is for `doctor`, and holds nothing from the payload. */
  | { readonly kind: 'ignored'; readonly why: string };

/** What each host's module exports as `host`: all that a hook needs, and no more, since it is loaded at every call. */
export interface Host {
  /** The name under which the model sees the restore tool. */
  readonly restoreTool: string;
  /** Throws for a payload that is not this host's. `folder` is where the agent works, if the host says. */
  decode(payload: unknown): HostEvent & { readonly folder?: string | undefined };
  /** Where the user's hooks are, on a host that runs them beside a project's on the same result. */
  userHooksFile?(env: Environment, home: string): string;
}
