import type { Clock } from '../base/clock.ts';
import type { Options } from '../engine/contract.ts';
import type { CompressSettings } from '../options/compress.ts';
import type { Run } from '../store/contract.ts';
import { type Cap, meetsCap } from './shrink.ts';

/**
 * How the reader of a result can restore: at a shell, or through the tool of this exact name. A reader that has a
 * shell but may lack the tool is also told `orProgram`, the words that start trc there.
 */
export type RestoreRoute =
  | { readonly kind: 'shell' }
  | { readonly kind: 'tool'; readonly name: string; readonly orProgram?: string | undefined };

/** One result to shorten: the user's settings, and what the edge that received it knows. */
export interface CompressRequest {
  readonly settings: CompressSettings;
  readonly clock: Clock;
  /** The shell by default. */
  readonly restoreRoute?: RestoreRoute | undefined;
  /** Who reads the result within `settings.session`. Without both, a repeat is not answered with a notice. */
  readonly agent?: string | undefined;
  /** What a log is compared with, the newest first, in place of the runs that the store holds for the session. */
  readonly earlierRuns?: readonly Run[] | undefined;
  /** The host cut the output before we got it. */
  readonly sourceWasCut?: boolean | undefined;
  /** Asked once the input has ended: whether a signal may have ended it early. */
  readonly wasInterrupted?: (() => boolean) | undefined;
  /** A budget in tokens, which holds beside the one in characters. */
  readonly tokens?: Cap | undefined;
  /** Where the reader's host cuts a text. It lowers any budget, but does not make an unstated one stated. */
  readonly ceiling?: Cap | undefined;
  /** Gives a shortened text the form in which it is sent. Budgets are measured on that form. */
  readonly wrap?: ((text: string) => string) | undefined;
}

/** Enough for the header and the top failure. */
const LEAST_RUN_CHARS = 600;

/** Whether a text of this size is too small to shorten. */
export function isSmall(chars: number, settings: Pick<CompressSettings, 'budgetChars' | 'minChars'>): boolean {
  return settings.budgetChars === undefined ? chars < settings.minChars : chars <= settings.budgetChars;
}

export function largestBudget(settings: CompressSettings): number {
  const { budgetChars, logBudgetChars, jsonBudgetChars, listingBudgetChars } = settings;
  return budgetChars ?? Math.max(logBudgetChars, jsonBudgetChars, listingBudgetChars);
}

/** Whether every limit leaves room for a run beside this protected text. */
export function hasRoomBeside(text: string, { settings, tokens, ceiling }: CompressRequest): boolean {
  const least = text + ' a'.repeat(LEAST_RUN_CHARS / 2);
  const { budgetChars = Infinity, maxProtectedChars = Infinity } = settings;
  const fits = least.length <= budgetChars && text.length <= maxProtectedChars;
  return text === '' || (fits && meetsCap(least, tokens) && meetsCap(least, ceiling));
}

/** The query and the fields, where they ask for anything. Models fill the arguments that they do not need with blanks. */
export function questionOf(asked: Partial<Pick<Options, 'query' | 'fields'>>): Pick<Options, 'query' | 'fields'> {
  return { query: asked.query?.trim() || undefined, fields: asked.fields?.length ? asked.fields : undefined };
}
