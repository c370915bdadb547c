import { renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Clock } from '../../base/clock.ts';
import type { Folders } from '../../config/folders.ts';
import type { StoreSettings } from '../../options/store.ts';
import type { Backend, NewEntry } from '../backend.ts';
import type { FullStore } from '../contract.ts';
import { encryptedCodec, keyFromText } from '../encryption.ts';
import { makeRoom, totalsOf, unexpired } from '../limits.ts';
import { MAX_RUNS } from '../notes.ts';
import { createStore } from '../store.ts';
import { EntryFiles, pendingFile, storedFile } from './entries.ts';
import { ifPresent, inFolder, removeFile } from './files.ts';
import { keyFile } from './key-file.ts';
import { Ledger } from './ledger.ts';
import { KeyedLog, usageLog } from './logs.ts';
import { withSmallResults } from './small-results.ts';
import { tempFiles } from './temp-files.ts';

export function openDisk(
  folders: Folders,
  key: string | undefined,
  limits: StoreSettings,
  clock: Clock = Date.now,
): FullStore {
  const codec = encryptedCodec(key === undefined ? keyFile(folders.config) : keyFromText(key));
  const backend = withSmallResults(diskBackend(join(folders.data, 'store'), limits), folders.data);
  return createStore(backend, codec, limits, clock);
}

/**
 * Plain files under `folder`, shared by any number of processes without a lock. The calls are synchronous: each takes
 * microseconds, far less than a trip through the thread pool. Nothing is synced, as an entry is checked when it is read.
 */
function diskBackend(folder: string, limits: StoreSettings): Backend {
  const files = new EntryFiles(join(folder, 'entries'));
  const temp = tempFiles(join(folder, 'tmp'));
  const notes = new KeyedLog(join(folder, 'notes.log'));
  const runs = new KeyedLog(join(folder, 'runs.log'));
  const tallies = { usage: usageLog(join(folder, 'usage')), whole: usageLog(join(folder, 'whole')) };
  const ledgerFile = join(folder, 'ledger');

  const moveIn = (tempPath: string, entry: NewEntry): void => {
    const ledger = new Ledger(files, ledgerFile, temp.newPath());
    try {
      const file = files.pathOf(entry.id);
      const replaced = files.find(entry.id);
      inFolder(file, () => renameSync(tempPath, file));
      if (replaced) ledger.count(replaced, -1);
      ledger.count(entry, 1);
      makeRoom(ledger, entry.id, limits, entry.now);
    } finally {
      ledger.putBack();
    }
  };

  return {
    create() {
      temp.sweep();
      return pendingFile(temp.newPath(), moveIn);
    },
    open: (id, startBytes) => ifPresent(() => storedFile(files.pathOf(id), startBytes)),
    ids: (limit) =>
      files
        .list()
        .slice(0, limit)
        .map(({ id }) => id),
    totals: (now) => totalsOf(unexpired(files.list(), limits, now)),
    setNote: (key, value) => notes.add(key, value),
    getNote: (key) => notes.newest(key, 1)[0],
    getNotes(keys) {
      const all = notes.all();
      return keys.map((key) => all.get(key));
    },
    addRun: (key, value) => runs.add(key, value),
    runs: (key) => runs.newest(key, MAX_RUNS),
    addUsage: (tally, row, now) => tallies[tally].add(row, now),
    usage: (tally, now) => tallies[tally].rows(now),
    clear() {
      notes.clear();
      runs.clear();
      tallies.usage.clear();
      tallies.whole.clear();
      temp.clear();
      const outcomes = files.list().map(({ id }) => files.remove(id));
      removeFile(ledgerFile);
      const keptNewer = outcomes.filter((outcome) => outcome === 'newer').length;
      return { removed: outcomes.length - keptNewer, keptNewer };
    },
    close() {},
  };
}
