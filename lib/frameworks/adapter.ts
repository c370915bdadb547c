import { bytesToHex } from '@noble/hashes/utils.js';
import { LRUCache } from 'lru-cache';
import { callback, checkUpFront, shortenOptions, storeOption } from '../api/options.ts';
import type { ShortenOptions } from '../api/types.ts';
import { toBytes } from '../base/bytes.ts';
import { CompressorError, isCompressorError } from '../base/errors.ts';
import { shortRef } from '../base/ref.ts';
import { storeText } from '../operations/keep.ts';
import { restorePage, restoreSignature } from '../operations/restore-tool.ts';
import { checkOptions, wholeNumber } from '../options/option.ts';
import { type ArgumentsSchema, argumentsSchema, messageForModel } from '../options/tool-arguments.ts';
import type { Original, Store, Usage } from '../store/contract.ts';
import { memoryStore } from '../store/memory.ts';
import { type FormContext, RESTORE_TOOL, type Replacement, replacementFor } from './forms.ts';
import { type MapMessage, readHistory, type ToolText } from './history.ts';
import { type Form, fitHistory, RESULT_SHARE } from './history-budget.ts';
import type { AdapterOptions } from './types.ts';

const MAX_PROTECTED_CHARS = 100_000;
const LARGEST_PAGE_CHARS = 100_000;
/** Some thousands of replacements. One that is forgotten is made again, the same unless the store has since failed. */
const REMEMBERED_CHARS = 2 ** 24;
const ENTRY_CHARS = 256;

/** What the adapters share. Each adds only the shape of its framework's messages and tools. */
interface Adapter {
  readonly store: Store;
  /** The history to send in place of this one. Never rejects. */
  rewrite<Message>(messages: readonly Message[], mapMessage: MapMessage<Message>): Promise<Message[]>;
  readonly restoreTool: {
    readonly name: string;
    readonly description: string;
    readonly schema: ArgumentsSchema;
    /** Never rejects: some frameworks hide the message of a tool's error from the model. */
    run(args: unknown): Promise<string>;
  };
  report(error: unknown): void;
}

export function createAdapter(stated: AdapterOptions): Adapter {
  const table = {
    ...shortenOptions,
    store: storeOption,
    historyBudgetChars: wholeNumber(1, undefined, 'Hard cap on all tool results of a conversation'),
    onError: callback<(error: Error) => void>(),
  };
  const { store = memoryStore(), historyBudgetChars, onError, ...given } = checkOptions(table, stated);
  const ceilingChars = historyBudgetChars && Math.ceil(historyBudgetChars * RESULT_SHARE);
  const maxProtectedChars = Math.min(given.maxProtectedChars ?? MAX_PROTECTED_CHARS, ceilingChars ?? Infinity);
  const options = checkUpFront({ ...given, maxProtectedChars });
  const originals = refilling(store, options.secrets);
  const replacements = new LRUCache<string, Replacement>({ maxSize: REMEMBERED_CHARS });
  const context: FormContext = { options, ceilingChars, store, report };

  function report(error: unknown): void {
    // A listener that throws, at once or later, must not break the loop either.
    const tell = async (): Promise<void> => onError?.(error instanceof Error ? error : new Error(String(error)));
    tell().catch(() => {});
  }

  async function makeReplacement(key: string, result: ToolText, form: Form, allowance?: number): Promise<Replacement> {
    const limited =
      allowance && ceilingChars ? { ...context, ceilingChars: Math.min(allowance, ceilingChars) } : context;
    const made = await replacementFor(result, form, limited).catch((error): Replacement => {
      report(error);
      return {};
    });
    // Another request with the same history may have got there in the meantime.
    const replacement = replacements.get(key) ?? made;
    replacements.set(key, replacement, {
      size: Math.min(REMEMBERED_CHARS, ENTRY_CHARS + (replacement.text?.length ?? 0)),
    });
    return replacement;
  }

  async function textsToSend(texts: readonly ToolText[]): Promise<string[]> {
    const sentBefore = new Map<string, string>();
    const results = texts.map((result) => {
      let identity: string | undefined;
      const textAs = async (form: Form, allowance?: number): Promise<string> => {
        identity ??= await identityOf(result);
        const key = `${form} ${allowance} ${identity}`;
        const remembered = replacements.get(key);
        const { text = result.text, ref } = remembered ?? (await makeReplacement(key, result, form, allowance));
        if (ref) originals.hold(ref, result.text);
        if (ref && remembered) sentBefore.set(ref, result.text);
        return text;
      };
      return { step: result.step, textAs };
    });
    const sent = await fitHistory(results, historyBudgetChars ?? Number.POSITIVE_INFINITY);
    try {
      for (const [ref, text] of sentBefore) await originals.renew(ref, text);
    } catch (error) {
      // The texts must stay as they were sent. The next step tries the store again.
      report(error);
    }
    return sent;
  }

  return {
    store,
    report,
    async rewrite(messages, mapMessage) {
      try {
        const history = readHistory(messages, mapMessage, report);
        return history.replace(await textsToSend(history.texts));
      } catch (error) {
        report(error);
        return [...messages];
      }
    },
    restoreTool: {
      name: RESTORE_TOOL,
      description: restoreSignature.description,
      schema: argumentsSchema(restoreSignature),
      run: (args) =>
        restorePage(originals, args, RESTORE_TOOL, Math.min(LARGEST_PAGE_CHARS, ceilingChars ?? Infinity)).catch(
          (error) => {
            if (!isCompressorError(error) || error.code === 'STORE_UNAVAILABLE') report(error);
            return `[trc: cannot restore: ${isCompressorError(error) ? messageForModel(error) : 'the store failed'}]`;
          },
        ),
    },
  };
}

/** Call ids repeat between conversations, so the content is part of it. Native hashing, as this runs on every step. */
async function identityOf({ callId, tool, command, exitCode, failed, text }: ToolText): Promise<string> {
  const bytes = toBytes(JSON.stringify([callId, tool, command, exitCode, failed]) + text);
  return bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));
}

// Version 11 imports a Node module, and the adapters also run where there is none.

/** These strings are mostly the application's own, so holding them costs little while a conversation lasts. */
const HELD_CHARS = 2 ** 25;

/** A store that is refilled from the application's history, so that a ref works for as long as it is being sent. */
function refilling(store: Store, secrets: ShortenOptions['secrets']) {
  // For a store too small for a whole history, which drops one original as it is given the next.
  const held = new LRUCache<string, string>({ maxSize: HELD_CHARS });

  async function readOrRefill(ref: string, text: string | undefined): Promise<Original> {
    try {
      return await store.read(ref);
    } catch (error) {
      if (text === undefined || !isCompressorError(error) || error.code === 'STORE_UNAVAILABLE') throw error;
      const recovery = await storeText(store, text, secrets);
      if ('reason' in recovery) throw new CompressorError('STORE_UNAVAILABLE', recovery.reason);
      return store.read(ref);
    }
  }

  return {
    /** Notes that `ref`, which is about to be sent, stands for `text`. */
    hold: (ref: string, text: string) => held.set(shortRef(ref), text, { size: Math.min(HELD_CHARS, text.length + 1) }),
    /** Renews an original, or stores it again if the store has lost it. */
    renew: async (ref: string, text: string) => (await readOrRefill(ref, text)).close(),
    read: (ref: string) => readOrRefill(ref, held.get(shortRef(ref).toLowerCase())),
    record: (usage: Usage) => store.record(usage),
  };
}
