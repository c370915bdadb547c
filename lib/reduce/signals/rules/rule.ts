export type Role =
  /** The runner's own word that the job failed. */
  | 'verdict'
  /** Starts a step. The lines from here to `script-end` echo its script and settings, and report nothing. */
  | 'step'
  | 'script-end'
  /** The job's steps are over. */
  | 'clean-up'
  /** Names the job. */
  | 'job'
  /** The runner talking to itself. */
  | 'noise';

/** What one tool's own lines mean. The first matching row wins; the general selector judges every other line. */
export interface Rule {
  readonly id: string;
  /** Tried on the start of the input. */
  readonly detect: RegExp;
  readonly lines: readonly { readonly role: Role; readonly match: RegExp }[];
}
