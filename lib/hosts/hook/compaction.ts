// The index for a session that its host has just compacted.
import { CompressorError } from '../../base/errors.ts';
import { parsedOrNothing } from '../../base/json.ts';
import { indexOf } from '../../history/compaction.ts';
import { charsIn, readConversation } from '../../history/conversation.ts';
import { unavailable } from '../../store/errors.ts';
import { withStore } from '../../store/open.ts';
import type { Past } from '../common/contract.ts';
import type { HostName } from '../index.ts';
import { transcripts } from '../transcripts.ts';
import type { HookContext } from './context.ts';
import { openRegularFile } from './host-files.ts';

/** In place of the store, so that the index gives this reason and no ref. */
const OUT_OF_REACH = { begin: () => Promise.reject(unavailable('this agent may lack the restore tool')) };

/** Rejects if the past cannot be read, so that `doctor` can say why there was no index. */
export async function indexAfter(past: Past, { name, host, configuration }: HookContext): Promise<string> {
  const { settings } = configuration;
  const format = transcripts[name as HostName];
  const records = 'file' in past ? await recordsIn(past.file) : past.records;
  const conversation = readConversation(
    records,
    (record, visitor) => void format?.visit(record, visitor),
    () => {},
  );
  if (conversation.repliedAt < 0) throw unreadable('holds no conversation that we can read');
  const summary: string[] = [];
  charsIn(format?.summaryIn?.(records), summary);
  const stated = { ...settings, chars: settings.compactionIndexChars, restoreTool: host.restoreTool };
  if ('records' in past && past.mayLackRestoreTool) {
    return indexOf(conversation, { ...stated, summary: summary.join('\n') }, OUT_OF_REACH);
  }
  // A store in memory would end with this process, and its refs with it.
  return withStore(configuration, (store) =>
    indexOf(conversation, { ...stated, summary: summary.join('\n') }, settings.store === 'memory' ? undefined : store),
  );
}

async function recordsIn(file: string): Promise<unknown[]> {
  const handle = await openRegularFile(file);
  if (!handle) throw unreadable('cannot be opened');
  const text = await handle.readFile('utf8').finally(() => handle.close());
  return text.split('\n').map(parsedOrNothing);
}

const unreadable = (why: string): CompressorError =>
  new CompressorError('BAD_FILE', `no index after the compaction: the host's transcript ${why}`);
