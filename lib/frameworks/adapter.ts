// Its version 11 imports a Node module, and the adapters also run where there is none.
import { LRUCache } from 'lru-cache';
import type { ShortenOptions } from '../api/types.ts';
import { CompressorError, isCompressorError } from '../base/errors.ts';
import { shortRef } from '../base/ref.ts';
import { storeText } from '../operations/keep.ts';
import { restorePage, restoreSignature } from '../operations/restore-tool.ts';
import { earlierRunOf } from '../operations/runs.ts';
import { type ArgumentsSchema, argumentsSchema, messageForModel } from '../options/tool-arguments.ts';
import type { Original, Run, Store, Usage } from '../store/contract.ts';
import { type FormContext, RESTORE_TOOL, type Replacement, replacementFor } from './forms.ts';
import { digestOf, type MapMessage, readHistory, type ToolText } from './history.ts';
import { type Form, fitHistory } from './history-budget.ts';
import { settleAdapterOptions } from './options.ts';
import { rememberingQueries } from './queries.ts';
import type { AdapterOptions } from './types.ts';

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

export function createAdapter<Message>(stated: AdapterOptions<Message>): Adapter {
  const { store, historyBudgetChars, ceilingChars, onResult, onError, optionsOf } = settleAdapterOptions(stated);
  const originals = refilling(store);
  const replacements = new LRUCache<string, Replacement>({ maxSize: REMEMBERED_CHARS });
  // By a result's identity. Its run tells which earlier one its text depends on.
  const knownRuns = new LRUCache<string, Run>({
    maxSize: REMEMBERED_CHARS,
    sizeCalculation: ({ failures }) => ENTRY_CHARS + 8 * failures.length,
  });
  const queriesOf = rememberingQueries(report);

  // A listener that throws, at once or later, must not break the loop either.
  function report(error: unknown): void {
    const tell = async (): Promise<void> => onError?.(error instanceof Error ? error : new Error(String(error)));
    tell().catch(() => {});
  }

  async function makeReplacement(
    keyOf: (run: Run | undefined) => string,
    result: ToolText,
    form: Form,
    context: FormContext,
  ): Promise<Replacement> {
    const { event, ...made } = await replacementFor(result, form, context).catch((error): Replacement => {
      report(error);
      return {};
    });
    const key = keyOf(made.run);
    // Another request with the same history may have got there in the meantime.
    const first = replacements.get(key);
    if (first) return first;
    replacements.set(key, made, { size: Math.min(REMEMBERED_CHARS, ENTRY_CHARS + (made.text?.length ?? 0)) });
    if (event) (async () => onResult?.(event))().catch(report);
    return made;
  }

  async function textsToSend(messages: readonly unknown[], texts: readonly ToolText[]): Promise<string[]> {
    const queryOf = queriesOf(messages);
    const sentBefore = new Map<string, HeldText>();
    const earlierRuns: Run[] = [];
    const results = texts.map((result) => {
      const { query: ask, ...options } = optionsOf(result.tool);
      const original = { text: result.text, secrets: options.secrets };
      let identity: string | undefined;
      const textAs = async (form: Form, allowance?: number): Promise<string> => {
        identity ??= await identityOf(result);
        const query = form === 'first' && result.tool !== RESTORE_TOOL ? await queryOf(result, ask) : undefined;
        const keyOf = (run: Run | undefined): string =>
          JSON.stringify([
            form,
            allowance,
            identity,
            query,
            (form === 'first' && run && earlierRunOf(run, earlierRuns)?.failures) || null,
          ]);
        const ceiling = ceilingChars && Math.min(allowance ?? Infinity, ceilingChars);
        const context = { options: { ...options, query }, ceilingChars: ceiling, earlierRuns, store, report };
        const remembered = replacements.get(keyOf(knownRuns.get(identity)));
        const { text = result.text, ref, run } = remembered ?? (await makeReplacement(keyOf, result, form, context));
        if (run) {
          knownRuns.set(identity, run);
          earlierRuns.unshift(run);
        }
        if (ref) originals.hold(ref, original);
        if (ref && remembered) sentBefore.set(ref, original);
        return text;
      };
      return { step: result.step, textAs };
    });
    const sent = await fitHistory(results, historyBudgetChars ?? Number.POSITIVE_INFINITY);
    try {
      for (const [ref, original] of sentBefore) await originals.renew(ref, original);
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
        return history.replace(await textsToSend(messages, history.texts));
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

/** Call ids repeat between conversations, so the content is part of it. */
function identityOf({ callId, tool, command, exitCode, failed, text }: ToolText): Promise<string> {
  return digestOf(JSON.stringify([callId, tool, command, exitCode, failed]) + text);
}

/** An original, and the setting under which it was stored. */
interface HeldText {
  readonly text: string;
  readonly secrets: ShortenOptions['secrets'];
}

/** These strings are mostly the application's own, so holding them costs little while a conversation lasts. */
const HELD_CHARS = 2 ** 25;

/** A store that is refilled from the application's history, so that a ref works for as long as it is being sent. */
function refilling(store: Store) {
  // For a store too small for a whole history, which drops one original as it is given the next.
  const held = new LRUCache<string, HeldText>({
    maxSize: HELD_CHARS,
    sizeCalculation: ({ text }) => Math.min(HELD_CHARS, text.length + 1),
  });

  async function readOrRefill(ref: string, original: HeldText | undefined): Promise<Original> {
    try {
      return await store.read(ref);
    } catch (error) {
      if (!original || !isCompressorError(error) || error.code === 'STORE_UNAVAILABLE') throw error;
      const recovery = await storeText(store, original.text, original.secrets);
      if ('reason' in recovery) throw new CompressorError('STORE_UNAVAILABLE', recovery.reason);
      return store.read(ref);
    }
  }

  return {
    /** Notes what `ref`, which is about to be sent, stands for. */
    hold: (ref: string, original: HeldText) => held.set(shortRef(ref), original),
    /** Renews an original, or stores it again if the store has lost it. */
    renew: async (ref: string, original: HeldText) => (await readOrRefill(ref, original)).close(),
    read: (ref: string) => readOrRefill(ref, held.get(shortRef(ref).toLowerCase())),
    record: (usage: Usage) => store.record(usage),
  };
}
