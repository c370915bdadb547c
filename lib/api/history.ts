// `compressor.history`: the request of a provider's API, with its results shortened and a tool to restore them.
import { LRUCache } from 'lru-cache';
import { joinBytes } from '../base/bytes.ts';
import { CompressorError } from '../base/errors.ts';
import { hashOf } from '../base/hash.ts';
import { once } from '../base/memo.ts';
import { charsIn } from '../history/conversation.ts';
import type { Json } from '../history/formats/format.ts';
import { formatOf } from '../history/formats/index.ts';
import { History } from '../history/history.ts';
import type { HistoryStore } from '../history/results.ts';
import { OriginalWriter } from '../operations/keep.ts';
import { restoreSignature } from '../operations/restore-tool.ts';
import { restoreTool as restoreToolOption } from '../options/compress.ts';
import { checkOptions } from '../options/option.ts';
import { argumentsSchema } from '../options/tool-arguments.ts';
import type { Store } from '../store/contract.ts';
import { adapterOptions, RESTORE_TOOL, settleHistoryOptions } from './history-options.ts';
import type { HistoryAnswer, HistoryOptions } from './history-types.ts';
import { tokenCapOf } from './options.ts';

/** A counter is often a new closure at each call, so it is known by what it makes of this. */
const PROBE =
  'FAIL {"id":"ord_7Hq2Lx90Vb","amount":1999.5}\n\tZürich, 東京: résumé_of_the_day(42) https://a.example/b?c=1';
const REMEMBERED_SETTINGS = 8;

const table = { ...adapterOptions, restoreTool: restoreToolOption };
const restoreSchema = once(() => JSON.stringify(argumentsSchema(restoreSignature)));

/** `ownStore` is used unless the options name one. */
export function createHistory(defaults: HistoryOptions, ownStore: Store) {
  const histories = once(() => new LRUCache<string, History>({ max: REMEMBERED_SETTINGS }));
  const storeIds = new WeakMap<Store, number>();
  let stores = 0;

  return async <Body extends object>(body: Body, stated: HistoryOptions = {}): Promise<HistoryAnswer<Body>> => {
    const { restoreTool: named, ...given } = { ...defaults, ...checkOptions(table, stated) };
    const { announceReport, ...settled } = settleHistoryOptions(given);
    const format = formatOf(body);
    const restoreTool = named || RESTORE_TOOL;
    const { description } = restoreSignature;
    const tools = format.withTool(body, { name: restoreTool, description, schema: JSON.parse(restoreSchema()) });

    const isPartial = format.isPartial?.(body) ?? false;
    const canRestore = Boolean(tools ?? named) && (!isPartial || given.store !== undefined);
    const kept = given.store ?? ownStore;
    const store = !canRestore ? undefined : isPartial ? kept : neverFailing(kept, settled.report);
    if (!storeIds.has(kept)) storeIds.set(kept, stores++);

    const key = JSON.stringify([{ ...given, store: storeIds.get(kept) }, restoreTool, canRestore, isPartial], asKey);
    const history = histories().get(key) ?? new History();
    histories().set(key, history);
    const { [format.list]: list, ...rest } = body as Json;
    const settings = { ...settled, store, restoreTool, fillsRestores: true };
    const made = await history.rewrite(Array.isArray(list) ? list : [], format.mapMessage, settings);

    const otherChars = made.report.otherChars + charsIn([rest, !Array.isArray(list) && list]);
    const report = { ...made.report, otherChars };
    announceReport(report);
    return { request: { ...body, ...tools, ...(Array.isArray(list) && { [format.list]: made.messages }) }, report };
  };
}

/** What was made under one set of options serves every call with the same. Listeners change no text. */
function asKey(key: string, value: unknown): unknown {
  if (typeof value !== 'function') return value;
  if (key !== 'countTokens') return key === 'query' || undefined;
  const cap = tokenCapOf({ budgetTokens: 1, countTokens: value as (text: string) => number });
  return [cap?.sizeOf(PROBE), cap?.sizeOf(PROBE.repeat(7))];
}

/** The request holds the originals, so a ref works without the store, and no text may depend on it. */
function neverFailing(store: Store, report: (error: unknown) => void): HistoryStore {
  return {
    read: (ref) => store.read(ref),
    record: (usage) => store.record(usage),
    recordWhole: async (result) => store.recordWhole?.(result),
    async begin() {
      const chunks: Uint8Array[] = [];
      async function commit(): Promise<string> {
        const recovery = await new OriginalWriter(store, 'keep').finish(chunks, 0);
        if ('ref' in recovery) return recovery.ref;
        report(new CompressorError('STORE_UNAVAILABLE', `the original was not kept: ${recovery.reason}`));
        return hashOf(joinBytes(chunks));
      }
      return { write: async (chunk) => void chunks.push(chunk), commit, abort: async () => {} };
    },
  };
}
