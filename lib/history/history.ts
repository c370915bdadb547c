// Shortens the results of a conversation, and answers for their refs. The adapters and `compressor.history` share it.
import { LRUCache } from 'lru-cache';
import { isCompressorError } from '../base/errors.ts';
import { shortRef } from '../base/ref.ts';
import { storeOfTexts } from '../operations/restore.ts';
import { restorePage } from '../operations/restore-tool.ts';
import { messageForModel } from '../options/tool-arguments.ts';
import { unknownRef } from '../store/errors.ts';
import { type MapMessage, readConversation } from './conversation.ts';
import { NEWEST_SHARE } from './packing.ts';
import { type Held, type HistorySettings, Replay } from './replay.ts';
import type { HistoryReport } from './report.ts';
import { KnownResults, REMEMBERED_CHARS, type Result } from './results.ts';

const LARGEST_PAGE_CHARS = 100_000;
/** So many originals are renewed in the store at each turn, in rotation, and stored again if it has lost them. */
const RENEWED = 4;

/** It serves any number of conversations, which must all have the same settings but for their listeners. */
export class History {
  readonly #known = new KnownResults();
  /** By its last result. */
  readonly #replays = new WeakMap<Result, Replay>();
  /** By short ref. A ref works for as long as it is being sent, whatever becomes of the store. */
  readonly #held = new LRUCache<string, Held>({
    maxSize: REMEMBERED_CHARS,
    sizeCalculation: ({ text }) => Math.min(REMEMBERED_CHARS, text.length + 1),
  });

  /** The messages to send in place of these. It rejects only if the counter of tokens fails. */
  async rewrite<Message>(
    messages: readonly Message[],
    mapMessage: MapMessage<Message>,
    settings: HistorySettings,
  ): Promise<{ readonly messages: Message[]; readonly report: HistoryReport }> {
    const conversation = readConversation(messages, mapMessage, settings.report);
    const results = conversation.texts.map((text) => this.#known.of(text));
    const last = results.findLast((result) => this.#replays.has(result));
    const earlier = last && this.#replays.get(last);
    // It is taken out, so that two requests at once do not go on with the same one.
    const isContinued = last && earlier?.leadsTo(conversation, results) && this.#replays.delete(last);
    const replay = (isContinued && earlier) || new Replay();

    await this.#renew(replay.nextToRenew(RENEWED), settings);
    await replay.advance(conversation, results, settings, (args, held) => this.restore(args, settings, held));
    const report = await replay.report(conversation, settings);
    const rewritten = conversation.replace(replay.sent, replay.editedAt);
    for (const one of replay.held)
      if (one.result.ref && !this.#held.get(one.result.ref)) this.#held.set(one.result.ref, one);
    const newest = results.at(-1);
    if (newest) this.#replays.set(newest, replay);
    return { messages: rewritten, report };
  }

  /**
   * One page for a call of the restore tool. It never rejects, as some frameworks hide the message of a tool's error
   * from the model. `earlier` are the results before the call, where those are known.
   */
  async restore(args: unknown, settings: HistorySettings, earlier: readonly Held[] = []): Promise<string> {
    const { store, restoreTool = '', budgetChars = Infinity, report } = settings;
    const read = async (ref: string) => {
      const short = shortRef(ref).toLowerCase();
      const held =
        earlier.find(({ result }) => result.ref === short) ??
        this.#held.get(short) ??
        earlier.find(({ result, text }) => result.storedForm(text, settings)?.ref === short);
      const original = held?.result.storedForm(held.text, settings);
      return (original ? storeOfTexts(() => original.text) : (store ?? storeOfTexts(unknown))).read(ref);
    };
    // A token seldom has fewer than two characters.
    const pageShare = Math.min(budgetChars, 2 * (settings.budgetTokens?.size ?? Infinity)) * NEWEST_SHARE;
    const pageChars = Math.min(LARGEST_PAGE_CHARS, Math.max(1, Math.floor(pageShare)));
    try {
      return await restorePage({ read, record: async (usage) => store?.record(usage) }, args, restoreTool, pageChars);
    } catch (error) {
      if (!isCompressorError(error) || error.code === 'STORE_UNAVAILABLE') report(error);
      return `[trc: cannot restore: ${isCompressorError(error) ? messageForModel(error) : 'the store failed'}]`;
    }
  }

  async #renew(some: readonly Held[], settings: HistorySettings): Promise<void> {
    for (const { result, text } of some) {
      try {
        await (await settings.store?.read(result.ref ?? ''))?.close();
      } catch (error) {
        // The texts must stay as they were sent. A later turn tries the store again.
        if (!isCompressorError(error) || error.code === 'STORE_UNAVAILABLE') return settings.report(error);
        await result.keep(text, settings);
      }
    }
  }
}

function unknown(): never {
  throw unknownRef();
}
