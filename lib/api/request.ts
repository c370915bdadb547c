import { CompressorError } from '../base/errors.ts';
import type { Outcome } from '../operations/outcome.ts';
import type { CompressRequest, RestoreRoute } from '../operations/request.ts';
import { compressOptions } from '../options/compress.ts';
import { settle } from '../options/read.ts';
import { largestThatFits, type TokenCap, tokenCapOf } from './tokens.ts';
import type { CompressOptions } from './types.ts';

/** The lines that are kept may have longer tokens than the text as a whole; the search allows for this much. */
const TOKEN_LENGTH_SLACK = 4;

type CheckedOptions = CompressOptions & { readonly exitCode?: number | undefined };

/** How a shortened text reaches its reader. */
export interface Delivery {
  readonly restoreRoute?: RestoreRoute | undefined;
  /** Lowers any budget, without making an unstated one stated. */
  readonly ceilingChars?: number | undefined;
  /** The form in which a shortened text is sent. Budgets are measured on that form. */
  readonly wrap?: ((text: string) => string) | undefined;
}

/** Turns checked options into the engine's request for `text`. The engine knows only characters. */
export function requestFor(text: string, options: CheckedOptions, delivery: Delivery = {}): CompressRequest {
  const { restoreRoute, ceilingChars, wrap } = delivery;
  const cap = tokenCapOf(options);
  const budgetChars = cap ? Math.min(charsFor(text, cap), options.budgetChars ?? Infinity) : options.budgetChars;
  const settings = settle(compressOptions, { ...options, budgetChars });
  const request = { settings, clock: Date.now, agent: 'library', restoreRoute, ceilingChars };
  if (!cap && !wrap) return request;

  const fits = ({ output, family, usedChars }: Outcome): boolean => {
    if (typeof output !== 'string') return true;
    if (usedChars > (ceilingChars ?? Infinity)) return false;
    if (family === 'protected') return usedChars <= (options.maxProtectedChars ?? Infinity);
    return usedChars <= (options.budgetChars ?? Infinity) && (!cap || cap.count(output) <= cap.tokens);
  };

  const refit = (write: (chars?: number) => Outcome): Outcome => {
    const attempt = (chars?: number): Outcome => (wrap ? wrapped(write(chars), wrap) : write(chars));
    const fullest = attempt();
    const best = fits(fullest) ? fullest : largestThatFits(1, fullest.usedChars - 1, attempt, fits);
    return best ?? noRoom(cap ? 'budgetTokens' : 'budgetChars');
  };
  return { ...request, refit };
}

/** A budget that the text is within just when it is within the cap, and that leaves the search room enough. */
function charsFor(text: string, cap: TokenCap): number {
  // Even a text that passes has been through UTF-8, which replaces a lone surrogate.
  const tokens = cap.count(text.toWellFormed());
  if (tokens <= cap.tokens) return Math.max(1, text.length);
  const estimate = Math.ceil((TOKEN_LENGTH_SLACK * text.length * cap.tokens) / tokens);
  return text.length > 1 ? Math.min(text.length - 1, estimate) : noRoom('budgetTokens');
}

function noRoom(option: string): never {
  throw new CompressorError('BAD_OPTION', `${option} leaves no room even for a marker`, { option });
}

function wrapped(outcome: Outcome, wrap: (text: string) => string): Outcome {
  if (typeof outcome.output !== 'string') return outcome;
  const output = wrap(outcome.output);
  return { ...outcome, output, usedChars: output.length };
}
