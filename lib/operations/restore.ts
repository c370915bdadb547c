import { toBytes } from '../base/bytes.ts';
import { flagOf } from '../base/option-names.ts';
import { shortRef } from '../base/ref.ts';
import { startOf } from '../base/text.ts';
import { checkOptions } from '../options/option.ts';
import { restoreOptions } from '../options/restore.ts';
import type { Ending, RestoreCall, RestoreReport, RestoreSelection, Step } from '../restore/contract.ts';
import { reply } from '../restore/reply.ts';
import { parseSelection } from '../restore/selection.ts';
import type { Store } from '../store/contract.ts';
import type { RestoreRoute } from './request.ts';

/** As much of a store as restoring needs. */
export type ReadableStore = Pick<Store, 'read' | 'record'>;

/** Serves texts that are at hand as a store would. Reading them is not counted. */
export function storeOfTexts(textOf: (ref: string) => string | Promise<string>): ReadableStore {
  return {
    async read(ref) {
      const bytes = toBytes(await textOf(ref));
      async function* chunks(): AsyncGenerator<Uint8Array> {
        yield bytes;
      }
      return { ref, size: bytes.length, chunks, close: async () => {} };
    },
    record: async () => {},
  };
}

/** Takes the next piece of the content, as bytes and as text. Resolves to false once nobody is reading. */
export type Sink = (bytes: Uint8Array, text: string) => Promise<boolean> | boolean;

export interface Restored extends Ending {
  readonly ref: string;
  /** How many characters the sink was given. */
  readonly chars: number;
}

export function restoreCallOf(route: RestoreRoute, ref: string): RestoreCall {
  if (route.kind === 'shell') return { start: `trc restore ${shortRef(ref)}`, spell: flagOf, joiner: ' ' };
  return { start: `${route.name} ref=${shortRef(ref)}`, spell: String, joiner: '=' };
}

/** Streams a part of an original, and counts it against the saving. */
export async function restoreStream(
  store: ReadableStore,
  ref: string,
  selection: RestoreSelection,
  call: RestoreCall,
  sink: Sink,
): Promise<Restored> {
  const checked = await parseSelection(selection, call.spell);
  const original = await store.read(ref);
  const pieces = reply(original, checked, selection.maxChars, call);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  let chars = 0;
  const send = (bytes: Uint8Array, stream: boolean): ReturnType<Sink> => {
    const text = decoder.decode(bytes, { stream });
    chars += text.length;
    return sink(bytes, text);
  };

  try {
    let piece = await pieces.next();
    while (!piece.done) piece = await ((await send(piece.value, true)) ? pieces.next() : pieces.return({}));
    await send(new Uint8Array(), false);
    await store.record({ kind: 'restored', ref: original.ref, chars: chars + (piece.value.trailer?.length ?? 0) });
    return { ...piece.value, ref: original.ref, chars };
  } finally {
    await original.close();
  }
}

/** Restores a part of an original as one text. It checks `selection`, and sets no `maxChars` of its own. */
export async function restoreText(
  store: ReadableStore,
  ref: string,
  selection: RestoreSelection,
  route: RestoreRoute,
): Promise<RestoreReport> {
  const given = Object.entries(checkOptions(restoreOptions, selection));
  // Models fill the arguments that they do not need with empty strings.
  const asked: RestoreSelection = Object.fromEntries(
    given.filter(([, value]) => String(value) !== '' || route.kind !== 'tool'),
  );
  let content = '';
  const restored = await restoreStream(store, ref, asked, restoreCallOf(route, ref), (_, text) => {
    content += text;
    return true;
  });

  const { step, trailer = '', notice } = restored;
  const text = content === '' && notice ? startOf(`[trc: ${notice}]\n`, asked.maxChars ?? Infinity) : content + trailer;
  return { ref: restored.ref, text, content, next: step ? nextSelection(asked, step) : null };
}

function nextSelection(asked: RestoreSelection, step: Step): RestoreSelection {
  return 'from' in step ? { ...asked, ...step } : { ...step, maxChars: asked.maxChars };
}
