import { quote } from 'shell-quote';
import { badOption, CompressorError } from '../../base/errors.ts';
import { digitsOf } from '../../base/ref.ts';
import { type ReadableStore, restoreCallOf, restoreStream, storeOfTexts } from '../../operations/restore.ts';
import { text } from '../../options/option.ts';
import { packOptions } from '../../options/pack.ts';
import { restoreOptions } from '../../options/restore.ts';
import { storeOptions } from '../../options/store.ts';
import { findSectionText } from '../../pack/document.ts';
import type { RestoreCall, RestoreSelection } from '../../restore/contract.ts';
import { withStore } from '../../store/open.ts';
import type { Command } from '../command.ts';
import { configure } from '../configure.ts';
import { print, warn } from '../io.ts';
import { readDocument } from '../read-document.ts';

const options = {
  ...restoreOptions,
  results: text('FILE', 'Read the section with this hash from a pack document, not from the store'),
  maxDocumentBytes: packOptions.maxDocumentBytes,
  ...storeOptions,
};

export const command: Command<typeof options> = {
  usage: 'REF [--query TEXT | --lines A:B | --bytes A:B | --find TEXT | --grep REGEX | --pointer /PATH] [flags]',
  options,
  commonFlags: Object.keys(restoreOptions),
  maxArgs: 1,
  examples: [
    'trc restore sha256:5d41c0a97be3f2a8 --query "overdue invoice of Contoso"',
    'trc restore sha256:5d41c0a97be3f2a8 --lines 1632:1700',
    'trc restore sha256:5d41c0a97be3f2a8 --find ECONNRESET --context 3',
    'trc restore sha256:5d41c0a97be3f2a8 --pointer "/items/*" --fields id,user.login --max-chars 4000',
  ],
  async run({ args: [ref], flags }) {
    if (ref === undefined) throw badOption('restore needs a REF; see --help');
    const call = { ...restoreCallOf({ kind: 'shell' }, ref), wantsBytes: true };
    const { results: file, maxDocumentBytes = options.maxDocumentBytes.fallback } = flags;
    if (file !== undefined) {
      const store = storeOfTexts(async (hash) => findSectionText(await readDocument(file, maxDocumentBytes), hash));
      const start = `trc restore ${ref} --results ${quote([file])}`;
      return printPart(store, ref, flags, { ...call, start });
    }

    digitsOf(ref);
    return withStore(configure(flags), async (store) => {
      if (!store) throw new CompressorError('STORE_UNAVAILABLE', 'the store is off (TRC_STORE), so nothing is kept');
      return printPart(store, ref, flags, call);
    });
  },
};

async function printPart(
  store: ReadableStore,
  ref: string,
  selection: RestoreSelection,
  call: RestoreCall,
): Promise<number> {
  const { chars, step, trailer, notice, isValue } = await restoreStream(store, ref, selection, call, print);
  if (trailer) await print(trailer);
  if (isValue && selection.pointer && !step && chars !== selection.maxChars) await print('\n');
  if (notice) warn(notice);
  return 0;
}
