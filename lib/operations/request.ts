import type { Clock } from '../base/clock.ts';
import type { CompressSettings } from '../options/compress.ts';
import type { Outcome } from './outcome.ts';

/** How the reader of a result can restore: at a shell, or through the tool of this exact name. */
export type RestoreRoute = { readonly kind: 'shell' } | { readonly kind: 'tool'; readonly name: string };

/** One result to shorten: the user's settings, and what the edge that received it knows. */
export interface CompressRequest {
  readonly settings: CompressSettings;
  readonly clock: Clock;
  /** The shell by default. */
  readonly restoreRoute?: RestoreRoute | undefined;
  /** Who reads the result within `settings.session`. Without both, a repeat is not answered with a notice. */
  readonly agent?: string | undefined;
  /** Where the host cuts a reply. It lowers any budget, but does not make an unstated one stated. */
  readonly ceilingChars?: number | undefined;
  /** What the host would have sent in our place, which is all that a saving may be counted against. */
  readonly hostChars?: number | undefined;
  /** The host cut the output before we got it. */
  readonly sourceWasCut?: boolean | undefined;
  /** For a cap that is not in characters: picks among the outcomes that `write` gives under lower ceilings. */
  readonly refit?: ((write: (ceilingChars?: number) => Outcome) => Outcome) | undefined;
  /** Asked once the input has ended, by an edge that only then knows the status. */
  readonly lateExitCode?: (() => number | undefined) | undefined;
}
