// The index for a session that its host has just compacted.
import { CompressorError } from '../../base/errors.ts';
import { hashOf } from '../../base/hash.ts';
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
import { type Debt, isFirstToGive, takeDebt } from './owed.ts';

/** Of a longer transcript only the end is read, so that the hook keeps its deadline. */
const MOST_BYTES = 32 * 2 ** 20;
/** In place of the store, so that the index gives this reason and no ref. */
const OUT_OF_REACH = { begin: () => Promise.reject(unavailable('this agent may lack the restore tool')) };

/**
 * Rejects if the past cannot be read, so that `doctor` can say why there was no index. `program` starts us from a
 * shell, and is given for an agent that may lack the restore tool.
 */
export async function indexAfter(past: Past, context: HookContext, program?: string): Promise<string> {
  if ('records' in past) return indexOfRecords(past.records, context, program, !past.mayLackRestoreTool);
  const index = await indexOfRecords(await recordsIn(past.file), context, program);
  return index && isFirstToGive(hashOf(past.file + index)) ? index : '';
}

/** Empty while the host is still compacting, which it does in the background, and if it gave up. */
export async function owedIndex(session: string, { file, from }: Debt, context: HookContext): Promise<string> {
  const format = transcripts[context.name as HostName];
  const recent = await recordsIn(file, from).catch((error) => {
    takeDebt(session);
    throw error;
  });
  const endings = recent.flatMap((record) => format?.hasCompacted?.(record) ?? []);
  if (endings.length === 0 || !takeDebt(session) || !endings.includes(true)) return '';
  return indexOfRecords(await recordsIn(file), context);
}

async function indexOfRecords(
  records: readonly unknown[],
  context: HookContext,
  program?: string,
  canRestore = true,
): Promise<string> {
  const { name, host, configuration } = context;
  const { settings } = configuration;
  const format = transcripts[name as HostName];
  const conversation = readConversation(
    format?.tidy?.(records) ?? records,
    (record, visitor) => void format?.visit(record, visitor),
    () => {},
  );
  if (conversation.repliedAt < 0) throw unreadable('holds no conversation that we can read');
  const summary: string[] = [];
  charsIn(format?.summaryIn?.(records), summary);
  const otherWay = program ? `Without that tool, in the shell: ${program} restore REF --query WORDS\n` : '';
  const room = Math.min(settings.compactionIndexChars, format?.mostIndexChars ?? Number.POSITIVE_INFINITY);
  const stated = { ...settings, chars: Math.max(0, room - otherWay.length), restoreTool: host.restoreTool };
  // A store in memory would end with this process, and its refs with it.
  const index = await withStore(configuration, (store) =>
    indexOf(
      conversation,
      { ...stated, summary: summary.join('\n') },
      !canRestore ? OUT_OF_REACH : settings.store === 'memory' ? undefined : store,
    ),
  );
  return index.includes(`${host.restoreTool} ref=`) ? index.replace('\n', () => `\n${otherWay}`) : index;
}

async function recordsIn(file: string, from = 0): Promise<unknown[]> {
  const handle = await openRegularFile(file);
  if (!handle) throw unreadable('cannot be opened');
  try {
    const { size } = await handle.stat();
    const length = Math.max(0, Math.min(size - from, MOST_BYTES));
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, size - length);
    // Line by line, since one wide character would double the size of a string that held them all.
    const [bytes, records] = [buffer.subarray(0, bytesRead), [] as unknown[]];
    for (let [start, end] = [0, 0]; start < bytes.length; start = end + 1) {
      end = bytes.indexOf('\n', start);
      if (end < 0) end = bytes.length;
      records.push(parsedOrNothing(bytes.toString('utf8', start, end)));
    }
    return records;
  } finally {
    await handle.close();
  }
}

const unreadable = (why: string): CompressorError =>
  new CompressorError('BAD_FILE', `no index after the compaction: the host's transcript ${why}`);
