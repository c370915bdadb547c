import { CompressorError } from '../base/errors.ts';
import type { Refit } from '../operations/pack.ts';
import { type PackSettings, packOptions } from '../options/pack.ts';
import { checkOptions, settle } from '../options/read.ts';
import type { Summary } from '../pack/pack.ts';
import { tokenOptions } from './options.ts';
import { largestThatFits, type TokenCap, tokenCapOf } from './tokens.ts';

/** Bounds the search. No tokenizer averages as many on the text of a summary. */
const MOST_CHARS_PER_TOKEN = 64;

/** Checks the options of `pack`, and turns them into what the engine takes. The engine knows only characters. */
export function packRequestFor(options: unknown): { settings: PackSettings; refit: Refit | undefined } {
  const given = checkOptions({ ...packOptions, ...tokenOptions }, options ?? {});
  const cap = tokenCapOf(given);
  const budgetChars = given.budgetChars ?? (cap && cap.tokens * MOST_CHARS_PER_TOKEN);
  if (budgetChars === undefined) {
    throw new CompressorError('BAD_OPTION', 'budgetChars or budgetTokens is required', { option: 'budgetChars' });
  }
  const refit: Refit | undefined =
    cap && ((summarize) => withinTokens(summarize, cap, given.budgetChars === undefined));
  return { settings: { ...settle(packOptions, given), budgetChars }, refit };
}

function withinTokens(summarize: Parameters<Refit>[0], cap: TokenCap, isOnlyBudget: boolean): Summary {
  const fits = ({ report }: Summary): boolean => !!report.compressed && cap.count(report.compressed.text) <= cap.tokens;
  const fullest = summarize();
  const { requiredChars, usedChars } = fullest.report.summary;
  if (requiredChars === null || (!fullest.report.compressed && !isOnlyBudget) || fits(fullest)) return fullest;

  const best = largestThatFits(requiredChars, Math.max(requiredChars, usedChars - 1), summarize, fits);
  if (best) return best;
  const least = summarize(requiredChars);
  const text = least.report.compressed?.text;
  return text === undefined ? least : inTokens(summarize(requiredChars - 1), cap.count(text), cap.tokens);
}

/** Says of a refusal what the caller can act on: the tokens that would do. */
function inTokens({ report, omissions }: Summary, needed: number, budget: number): Summary {
  const message = `the required text needs ${needed} tokens, and budgetTokens is ${budget}`;
  const suggestion = `raise budgetTokens to ${Math.ceil(needed)}`;
  const findings = report.findings.map((finding) =>
    finding.ruleId === 'budget-too-small-for-required' ? { ...finding, message, suggestion } : finding,
  );
  return { report: { ...report, findings }, omissions };
}
