// Makes the forms of each result once, and remembers them, so that a turn costs only what is new in it.
// Its version 11 imports a Node module, and this also runs where there is none.
import { LRUCache } from 'lru-cache';
import { toBytes } from '../base/bytes.ts';
import { CompressorError } from '../base/errors.ts';
import { hashOf } from '../base/hash.ts';
import { shortRef } from '../base/ref.ts';
import { compressStream } from '../operations/compress.ts';
import { maskText, storeText } from '../operations/keep.ts';
import { type Outcome, storeFailureIn } from '../operations/outcome.ts';
import { compilePatterns, replyToOf } from '../operations/read.ts';
import type { CompressRequest, RestoreRoute } from '../operations/request.ts';
import { earlierRunOf } from '../operations/runs.ts';
import type { CompressSettings } from '../options/compress.ts';
import type { Run, Store } from '../store/contract.ts';
import { commandIn, type ToolText } from './conversation.ts';
import { type Digest, digest, isJson } from './digest.ts';
import { stringifyExactly } from './exact-json.ts';

/** The originals are mostly the application's own strings, so holding them costs little while a conversation lasts. */
export const REMEMBERED_CHARS = 2 ** 26;
const ENTRY_CHARS = 1024;
/** A larger original would overflow most context windows, which is worse than losing its middle. */
const PASSABLE_CHARS = 2 ** 20;
/** No ref is shorter than this, so such a text is not worth storing. */
const TINY_CHARS = 30;

export type HistoryStore = Pick<Store, 'begin' | 'read' | 'record' | 'recordWhole'>;

type Call = Pick<CompressSettings, 'tool' | 'command' | 'exitCode'>;

/** How results are shortened. */
export interface Shortening {
  /** The request for one result, with the caller's options for its tool. */
  requestFor(text: string, call: Call & Partial<CompressSettings>): CompressRequest;
  /** The tool that restores. With none, or with no store, no ref could work. */
  readonly restoreTool: string | undefined;
  readonly store: HistoryStore | undefined;
  /** Never throws. */
  report(error: unknown): void;
}

/** What a result is first sent as. */
export interface FirstForm {
  readonly text: string;
  /** Until its listeners have heard of it. */
  outcome?: Outcome | undefined;
  /** Shortening failed, so the text is the original. */
  readonly isFaulty?: boolean;
}

/** What a first form depends on, beside the result itself. */
export interface Circumstances {
  /** In characters. The allowance does not apply to a text that must stay whole, and the limit does. */
  readonly allowance: number | undefined;
  readonly limit: number | undefined;
  readonly query: string | undefined;
  /** Of the results before this one, the newest first. */
  readonly earlierRuns: readonly Run[];
}

/** One text of a result, and all that has been made of it. */
export class Result {
  /** In its short form, once a text that we made holds it. */
  ref: string | undefined;
  /** Of a log, for later ones to be compared with. */
  run: Run | undefined;
  /** The application's question for it, by the conversation that led to the call. */
  readonly queries = new Map<number, string | undefined>();
  readonly #source: ToolText;
  readonly #call: Call;
  readonly #firsts = new Map<string, FirstForm>();
  #digest: Digest | undefined;

  constructor(source: ToolText) {
    const { tool, input, exitCode } = source;
    this.#source = { ...source, text: '' };
    this.#call = { tool, command: commandIn(input), exitCode };
  }

  /** Whether it came from the same call, given that its id and any command in an object are the same. Call ids repeat between conversations. */
  isOf({ tool, input, failed, exitCode }: ToolText): boolean {
    const own = this.#source;
    const isSameCall = typeof input !== 'string' || input === own.input;
    return isSameCall && tool === own.tool && failed === own.failed && exitCode === own.exitCode;
  }

  async first(text: string, given: Circumstances, how: Shortening): Promise<FirstForm> {
    const { allowance, limit, query, earlierRuns } = given;
    const keyOf = (): string =>
      JSON.stringify([allowance, limit, query, this.run && earlierRunOf(this.run, earlierRuns)?.failures]);
    const known = this.#firsts.get(keyOf());
    if (known) return known;
    const made = await this.#shorten(text, given, how).catch((error): FirstForm => {
      how.report(error);
      return { text, isFaulty: true };
    });
    // Another request with the same history may have got there in the meantime.
    const first = this.#firsts.get(keyOf()) ?? made;
    this.#firsts.set(keyOf(), first);
    return first;
  }

  async #shorten(text: string, { allowance, limit, query, earlierRuns }: Circumstances, how: Shortening) {
    const { store, report } = how;
    const isPage = how.restoreTool !== undefined && this.#call.tool === how.restoreTool;
    const usual = how.requestFor(text, { ...this.#call, query, ...(isPage && { family: 'protected' }) });
    const { budgetChars, maxProtectedChars = Infinity, secrets } = usual.settings;
    const isOverLimit = text.length > (limit ?? Infinity);
    if (!isOverLimit && (isPage || (!store && budgetChars === undefined))) return { text };

    const size = Math.min(limit ?? Infinity, allowance ?? Infinity);
    const shorten = (stated: number | undefined): Promise<Outcome> => {
      const mostProtected = Math.min(store ? maxProtectedChars : Infinity, limit ?? Infinity);
      const settings = { ...usual.settings, budgetChars: stated, maxProtectedChars: mostProtected };
      const ceiling = size < Infinity ? { size, sizeOf: (sent: string) => sent.length } : undefined;
      const delivery = { restoreRoute: routeOf(how), wrap: keepingJson(text), ceiling, earlierRuns };
      return compressStream([toBytes(text)], { ...usual, ...delivery, settings }, store);
    };
    let outcome = await shorten(budgetChars);
    // A ceiling alone lets a text through that is within its family's budget, and it would then be packed unread.
    if (outcome.family !== 'protected' && outcome.usedChars > size) outcome = await shorten(size);

    this.run = outcome.run;
    if (outcome.ref) this.ref = shortRef(outcome.ref);
    for (const { ruleId, message } of outcome.findings) if (ruleId === 'internal-error') report(new Error(message));
    const storeFailure = storeFailureIn(outcome, secrets);
    if (storeFailure) report(new CompressorError('STORE_UNAVAILABLE', storeFailure.message));
    if (storeFailure && (budgetChars ?? limit) === undefined && text.length <= PASSABLE_CHARS)
      outcome = { ...outcome, status: 'unchanged', output: [], usedChars: text.length };
    return { text: typeof outcome.output === 'string' ? outcome.output : text, outcome };
  }

  async digest(text: string, how: Shortening): Promise<Digest> {
    if (this.#digest) return this.#digest;
    const { settings } = how.requestFor('', this.#call);
    const { secrets, pin, skipTools } = settings;
    const recovery = this.ref ? { ref: this.ref } : await this.keep(text, how, text.length > TINY_CHARS);
    const masked = maskText(text, secrets !== 'keep', replyToOf(settings));
    if ('reason' in recovery && !recovery.byChoice && !(secrets === 'refuse' && masked.masks > 0))
      how.report(new CompressorError('STORE_UNAVAILABLE', `the original was not kept: ${recovery.reason}`));
    const [{ keep }, { failed }] = [await compilePatterns(settings), this.#source];
    const facts = { ...this.#call, failed, pin, keep, skipTools, recovery, route: routeOf(how) };
    this.#digest ??= digest(masked.text, facts);
    return this.#digest;
  }

  /** Stores the original, for the first time or again. */
  async keep(text: string, how: Shortening, isWanted = true): ReturnType<typeof storeText> {
    const recovery = await storeText(isWanted ? how.store : undefined, text, this.#secretsUnder(how));
    if ('ref' in recovery) this.ref = shortRef(recovery.ref);
    return recovery;
  }

  /** The original as a store would hold it. Nothing, if the caller refuses to keep its secrets. */
  storedForm(text: string, how: Shortening): { readonly text: string; readonly ref: string } | undefined {
    const secrets = this.#secretsUnder(how);
    const masked = maskText(text, secrets !== 'keep');
    if (secrets === 'refuse' && masked.masks > 0) return undefined;
    return { text: masked.text, ref: this.ref ?? shortRef(hashOf(masked.text)) };
  }

  #secretsUnder(how: Shortening): CompressSettings['secrets'] {
    return how.requestFor('', this.#call).settings.secrets;
  }
}

const routeOf = ({ restoreTool: name }: Shortening): RestoreRoute =>
  name ? { kind: 'tool', name } : { kind: 'shell' };

/** Past a limit or at a tiny budget, JSON is shown as plain text, which then goes inside an object. */
function keepingJson(original: string): (text: string) => string {
  return (text) => (isJson(text) || !isJson(original) ? text : JSON.stringify({ '[trc]': text }));
}

/** The results that were seen lately. One that is forgotten is made again, the same unless the store has since failed. */
export class KnownResults {
  // By text and then by call. A string that was seen before is found without being read again.
  readonly #byText = new LRUCache<string, Map<string, Result>>({
    maxSize: REMEMBERED_CHARS,
    sizeCalculation: (calls, text) => Math.min(REMEMBERED_CHARS, text.length + ENTRY_CHARS * calls.size),
  });

  of(source: ToolText): Result {
    const calls = this.#byText.get(source.text);
    // A format without ids gives the same one to many calls.
    // An empty result may be a restore, which all its arguments decide.
    const { callId, input, text } = source;
    const key =
      typeof input === 'string' ? callId : `${callId} ${text === '' ? stringifyExactly([input]) : commandIn(input)}`;
    const known = calls?.get(key);
    if (known?.isOf(source)) return known;
    const result = new Result(source);
    // The cache measures an entry only when it is added, and a text such as "ok" would otherwise grow for ever.
    const kept = calls && calls.size * ENTRY_CHARS < REMEMBERED_CHARS / 8 ? calls : new Map<string, Result>();
    this.#byText.delete(source.text);
    this.#byText.set(source.text, kept.set(key, result));
    return result;
  }
}
