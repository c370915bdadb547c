import * as v from 'valibot';
import { badOption, type CompressorError } from '../base/errors.ts';
import { patternsOf } from '../base/pattern.ts';
import type { PackRequest } from '../operations/pack.ts';
import type { CompressRequest } from '../operations/request.ts';
import type { Cap } from '../operations/shrink.ts';
import { withTokens } from '../operations/tokens.ts';
import {
  budgetTokens,
  compressOptions,
  hintOptions,
  limitOptions,
  questionOptions,
  secretOptions,
  selectionOptions,
} from '../options/compress.ts';
import { checkOptions, type Given, type Option, settle } from '../options/option.ts';
import { packOptions } from '../options/pack.ts';
import type { Store } from '../store/contract.ts';
import type { Budget, CompressOptions, CountTokens, ShortenOptions } from './types.ts';

/** An option that only code can give. */
export function codeOption<Value>(isValid: (value: unknown) => boolean, wanted: string): Option<Value, undefined> {
  return { schema: v.custom<Value>(isValid), fallback: undefined, help: '', wanted, fromText: String };
}

export function callback<Value>(): Option<Value, undefined> {
  return codeOption((value) => typeof value === 'function', 'a function');
}

export const storeOption = codeOption<Store>(
  (value) => v.is(v.object({ begin: v.function(), read: v.function() }), value),
  'a store, such as memoryStore()',
);

const tokenOptions = { budgetTokens, countTokens: callback<CountTokens>() };

const { family } = hintOptions;
export const shortenOptions = { family, ...selectionOptions, ...tokenOptions, ...secretOptions, ...limitOptions };

const callOptions = { ...shortenOptions, ...questionOptions, ...hintOptions };

/** Checks the options of one call. Node gives a null status for a killed process, which is as good as none. */
export function checkCallOptions(options: CompressOptions): Given<typeof callOptions> {
  return checkOptions(callOptions, options?.exitCode === null ? { ...options, exitCode: undefined } : options);
}

/** Fails at set-up for what would otherwise fail at the first long output. */
export function checkUpFront<Options extends ShortenOptions>(options: Options): Options {
  patternsOf(options);
  tokenCapOf(options);
  return options;
}

/** Callers without types pass buffers and objects, which would otherwise be read as "[object Object]". */
export function checkText(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw badOption(`${name} must be a string`, name);
}

/** The budget in tokens, with a counter that either returns a count or throws a typed error. */
export function tokenCapOf({ budgetTokens: size, countTokens }: Budget, option = 'budgetTokens'): Cap | undefined {
  if (size === undefined) return undefined;
  if (!countTokens) throw badCounter(`is needed with ${option}`);
  return { size, sizeOf: (text) => checkedCount(countTokens, text) };
}

function checkedCount(countTokens: CountTokens, text: string): number {
  let count: number;
  try {
    count = countTokens(text);
  } catch (cause) {
    // A tokenizer's message may quote the text, so it travels as the cause only.
    throw Object.assign(badCounter('threw; see the cause'), { cause });
  }
  if (Number.isFinite(count) && count >= 0) return count;
  throw badCounter('must return a number, 0 or more, synchronously');
}

function badCounter(fault: string): CompressorError {
  return badOption(`countTokens ${fault}`, 'countTokens');
}

/** The request to shorten `text` with options that have been checked. */
export function requestFor(
  text: string,
  options: CompressOptions & { exitCode?: number | undefined },
): CompressRequest {
  const tokens = tokenCapOf(options);
  const request = { settings: settle(compressOptions, options), clock: Date.now, agent: 'library' };
  return tokens ? withTokens(request, text, tokens) : request;
}

export function packRequestFor(options: unknown): PackRequest {
  const given = checkOptions({ ...packOptions, ...tokenOptions, ...secretOptions }, options ?? {});
  const tokens = tokenCapOf(given);
  if (given.budgetChars === undefined && !tokens) {
    throw badOption('budgetChars or budgetTokens is required', 'budgetChars');
  }
  return { ...settle(packOptions, given), tokens, secrets: given.secrets };
}
