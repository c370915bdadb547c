// The thread that shortens and restores, so that the relay's own thread is always free. It owns the store.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { toBytes } from '../base/bytes.ts';
import { isCompressorError, messageOf } from '../base/errors.ts';
import { compressStream, recordSaving } from '../operations/compress.ts';
import type { CompressRequest } from '../operations/request.ts';
import { LARGEST_MCP_PAGE_CHARS, restorePage } from '../operations/restore-tool.ts';
import { withTokens } from '../operations/tokens.ts';
import type { CompressSettings } from '../options/compress.ts';
import { messageForModel } from '../options/tool-arguments.ts';
import { openStore, type StoreChoice } from '../store/open.ts';
import type { Page } from './messages.ts';
import { type Services, shortenResponse, wholeCharsOf } from './result.ts';
import type { Saving } from './savings.ts';
import type { Call } from './session.ts';

const SLICE_BYTES = 1 << 18;

export interface Setup {
  readonly settings: CompressSettings;
  readonly budgetTokens: number | undefined;
  readonly storeChoice: StoreChoice;
}

const { settings, budgetTokens, storeChoice }: Setup = workerData;
const opening = openStore(storeChoice, { isServer: true });
const clock = (): number => process.uptime() * 1000;

/** Other jobs get a turn between the slices. */
async function* slicesOf(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
    if (at > 0) await nextTurn();
    yield bytes.subarray(at, at + SLICE_BYTES);
  }
}

const services: Services = {
  settings,
  budgetTokens,
  async compress(text, given, tokens) {
    let request: CompressRequest = { ...given, clock };
    if (tokens) request = withTokens(request, text, (await import('#tokenizer')).tokenCap(tokens));
    return compressStream(slicesOf(toBytes(text)), request, await opening);
  },
};

const jobs = {
  shorten: (line: string, call: Call) => shortenResponse(line, call, services),
  record: async ({ outcome, tool }: Saving) => recordSaving(await opening, outcome, tool),
  recordWhole: async (line: string, call: Call) =>
    (await opening)?.recordWhole({ tool: call.tool, chars: wholeCharsOf(line, call) }),
  close: async () => (await opening)?.close(),
  async restore(args: unknown, tool: string): Promise<Page> {
    const store = await opening;
    try {
      if (!store) return { text: 'storing is off', isError: true };
      return { text: await restorePage(store, args, tool, LARGEST_MCP_PAGE_CHARS), isError: false };
    } catch (error) {
      if (!isCompressorError(error)) throw error;
      return { text: messageForModel(error), isError: true };
    }
  },
};
export type Jobs = typeof jobs;

parentPort?.on('message', ({ id, name, args }: { id: number; name: keyof Jobs; args: unknown[] }) => {
  Reflect.apply(jobs[name], undefined, args).then(
    (value: unknown) => parentPort?.postMessage({ id, value }),
    (error: unknown) => parentPort?.postMessage({ id, fault: messageOf(error) }),
  );
});
