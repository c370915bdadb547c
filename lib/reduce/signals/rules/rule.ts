/** The parts of a CI job. A rule with these roles applies only where its `detect` matches. */
export type RunnerRole =
  /** The runner's own word that the job failed. */
  | 'verdict'
  /** Starts a step. The lines from here to `script-end` repeat its script and settings, and report nothing. */
  | 'step'
  | 'script-end'
  /** Starts a step by showing its command. */
  | 'command'
  /** The job's steps are over. */
  | 'clean-up'
  /** Names the job. */
  | 'job'
  /** The runner talking to itself. */
  | 'noise';

/** Each of these adds a tool's own form to the pattern of that name in `vocabulary.ts`, for all input. */
export type FormRole =
  | 'failure'
  | 'warning'
  | 'finding'
  | 'title'
  | 'pass'
  | 'expected-failure'
  | 'announcement'
  | 'success'
  | 'banner'
  | 'opener'
  | 'detail'
  | 'cause'
  | 'note'
  | 'source'
  | 'frame'
  | 'library'
  | 'follow-on'
  | 'stream'
  | 'prefix';

export interface Row<Role> {
  readonly role: Role;
  readonly match: RegExp;
}

/** What one tool's own lines mean. */
export interface ToolRule {
  readonly id: string;
  readonly lines: readonly Row<FormRole>[];
}

/** What a CI runner's own lines mean. The first matching row wins. */
export interface RunnerRule {
  readonly id: string;
  /** Tried on the start of the input. */
  readonly detect: RegExp;
  readonly lines: readonly Row<RunnerRole>[];
}
