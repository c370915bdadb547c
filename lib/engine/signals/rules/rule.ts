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

/** What a tool's line is. A row joins a pattern of `vocabulary.ts`, and so applies to the output of every tool. */
export type FormRole =
  /** Says what went wrong. */
  | 'failure'
  | 'warning'
  /** A linter's remark that is no error, whatever its words. */
  | 'finding'
  /** Names a test or a step that failed. */
  | 'title'
  /** A test that passed or was skipped. */
  | 'pass'
  /** A test that failed as it was declared to. */
  | 'expected-failure'
  /** Says that a test or a task starts. Failure words in it mean nothing. */
  | 'announcement'
  /** Counts the run's outcomes. */
  | 'totals'
  /** Closes a run that went well. */
  | 'success'
  /** Heads a section of the output. */
  | 'banner'
  /** Starts a stack trace. */
  | 'opener'
  /** A line that the tool marks as part of a failure's explanation. */
  | 'detail'
  /** Leads from one error to the one behind it. */
  | 'cause'
  /** A hint that belongs to the diagnostic above it. */
  | 'note'
  /** Quoted source code. */
  | 'source'
  /** A line of a stack trace. */
  | 'frame'
  /** Marks a frame as outside the project's own code. */
  | 'library'
  /** An error that only follows from another. */
  | 'follow-on'
  /** The label of one of several programs whose lines are mixed. */
  | 'stream'
  /** Any other text that a wrapper puts before each line. */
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
