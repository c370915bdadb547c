import type { Environment } from './contract.ts';
import type { Policy } from './policy.ts';

export type Scope = 'user' | 'project';
export type Format = 'json' | 'toml' | 'yaml';

/** The machine as a host's module may see it. */
export interface Machine {
  readonly scope: Scope;
  readonly home: string;
  readonly project: string;
  readonly env: Environment;
  readonly isWindows: boolean;
  /** The words that start our hook, before the host's name. */
  readonly hook: readonly string[];
  /** The words that start our MCP server. */
  readonly server: readonly string[];
  /** The variables that decide which store is used, and how. */
  readonly storeVariables: readonly string[];
  /** Joins the parts into an absolute path. */
  path(...parts: string[]): string;
  /** A path with its links resolved, or as it is if it is missing. */
  realPath(path: string): string;
  /** The names in a folder; none if it is missing. */
  list(folder: string): readonly string[];
  /** A file's text; nothing if it is missing. */
  read(file: string): string | undefined;
}

export interface Choices {
  readonly policy: Policy;
  readonly noFailureTrap: boolean;
  readonly codexDirectTools: boolean;
}

interface EntryBase {
  readonly path: readonly string[];
  /** The entry belongs to a choice that was not made: it is taken out if we put it there. */
  readonly unwanted?: boolean;
}

/** Something of ours in a settings file. */
export type Entry =
  /** The table at `path` starts our server. Fields that the user adds to it stay. */
  | (EntryBase & { readonly kind: 'server'; readonly fields: Readonly<Record<string, unknown>> })
  /** One of the groups listed at `path` has our handler among its `hooks`. */
  | (EntryBase & { readonly kind: 'hook'; readonly matcher?: string | undefined; readonly handler: object })
  /** The list at `path` holds `value`. With `needsList`, a list that is missing is not made. */
  | (EntryBase & { readonly kind: 'item'; readonly value: string; readonly needsList?: boolean });

/** A file of the user's, in which we edit our own entries. */
export interface SettingsFile {
  readonly file: string;
  readonly format: Format;
  readonly entries: readonly Entry[];
}

/** A file that is ours as a whole: a copy of `source`, a path in `lib/hosts`, with its settings filled in. */
export interface PluginFile {
  readonly file: string;
  readonly source: string;
  readonly settings?: PluginSettings;
  /** Where the host caches what it compiles from this file. */
  readonly cacheFolder?: string;
}

/** A file that is ours as a whole, given by its text. */
export interface OwnFile {
  readonly file: string;
  readonly text: string;
}

export type Target = SettingsFile | PluginFile | OwnFile;

/** Only strings and lists, so that its JSON is a Python literal as well. */
export interface PluginSettings {
  readonly command: readonly string[];
  readonly guidance: string;
}

export interface Remark {
  /** A problem keeps the set-up from working at all. */
  readonly level: 'ok' | 'warning' | 'problem';
  readonly text: string;
}

/** A shell command, or the words that a plugin starts with no shell. */
export type HookCommand = string | readonly string[];

/** What a host's files say about our set-up. */
export interface Inspection {
  /** What answers a tool result. Nothing, if we are not installed. */
  readonly command: HookCommand | undefined;
  /** How the exit trap gets set, on a host that needs one. */
  readonly trap?: { readonly command: string | undefined; readonly payload: unknown; readonly variable: string };
  /** What is left for the user to do or to know. */
  readonly remarks: readonly Remark[];
}

export interface Setup {
  /** The host is present if the folder exists, or the program is on the PATH. */
  readonly presence: { readonly folder: string; readonly program: string };
  /** Its hooks are shell commands, which Windows cannot run. */
  readonly needsPosixShell?: boolean;
  readonly files: readonly Target[];
  inspect(files: FileReader): Inspection;
}

/** A made-up call with which `doctor` tries an installed command. */
export interface Sample {
  readonly payload: unknown;
  /** The content of the transcript that the payload names. */
  readonly transcript?: string;
}

/** A host as `install`, `uninstall` and `doctor` know it. */
export interface HostSetup {
  readonly title: string;
  sample(output: string, transcriptFile: string): Sample;
  setup(machine: Machine, choices: Choices): Setup;
}

export interface FileReader {
  text(file: string): string | undefined;
  /** What is at `path` in a settings file; nothing if the file or the value is missing. */
  value(file: string, format: Format, ...path: string[]): unknown;
}

export const problem = (text: string): Remark => ({ level: 'problem', text });
export const warning = (text: string): Remark => ({ level: 'warning', text });
export const fine = (text: string): Remark => ({ level: 'ok', text });

export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
