// Keeps the requests of a host under the user's history budget. The host's own record keeps the originals.
import { CompressorError } from '../../base/errors.ts';
import type { Configuration } from '../../config/settings.ts';
import type { MapMessage } from '../../history/conversation.ts';
import { parseExactly, stringifyExactly } from '../../history/exact-json.ts';
import type { Json } from '../../history/formats/format.ts';
import { History } from '../../history/history.ts';
import type { HistorySettings } from '../../history/replay.ts';
import type { Cap } from '../../operations/shrink.ts';
import { compressOptions } from '../../options/compress.ts';
import { settle } from '../../options/option.ts';
import type { Settings } from '../../options/settings.ts';
import type { Store } from '../../store/contract.ts';
import { openStore } from '../../store/open.ts';
import type { HostRequest } from '../common/request.ts';
import { type HostName, loadHost } from '../index.ts';
import { requestReaders } from '../transcripts.ts';
import { noteActivity, noteError } from './activity.ts';

/** The header of a result that the hook has shortened. It may stand inside JSON. */
const SHORTENED = /^[^\n]{0,40}\[trc: /;

/** Where a message stands, and what to send in its place. Null leaves it out. The last comes first. */
type Change = readonly [at: number, message: Json];

/** A message, or a half of one, that knows its place. */
interface Piece {
  readonly at: number;
  readonly value: Json;
}

export interface Budget {
  /** Answers a line of the plugin with `{ changes }`. It never rejects: after a fault there are no changes. */
  answer(line: string): Promise<string>;
  close(): Promise<void>;
}

export async function openBudget(name: string, configuration: Configuration): Promise<Budget> {
  const read = requestReaders[name as HostName];
  if (!read) throw new CompressorError('BAD_OPTION', 'this host cannot keep a history budget');
  const { settings } = configuration;
  // The MCP server could not read a store in this process's memory.
  const store = settings.store === 'memory' ? undefined : await openStore(configuration);
  const size = settings.historyBudgetTokens;
  const tokens = size === undefined ? undefined : (await import('#tokenizer')).tokenCap(size);
  const common = settingsOf(settings, tokens, store, (await loadHost(name)).restoreTool);
  /** By the name of the restore tool, which their texts hold. */
  const histories = new Map<string, History>();

  async function changesTo(request: HostRequest): Promise<Change[]> {
    const { restoreTool, session, mapMessage, halves } = request;
    if (restoreTool === undefined) {
      noteActivity(name, 'call', 'no history budget: the agent may have no way to restore');
      return [];
    }
    const history = histories.get(restoreTool) ?? new History();
    histories.set(restoreTool, history);
    const pieces = request.messages.flatMap((message, at) =>
      (halves?.split(message) ?? [message]).map((value): Piece => ({ at, value })),
    );
    const mapPiece: MapMessage<Piece> = ({ at, value }, visitor) => {
      const mapped = mapMessage(value, visitor);
      return mapped === undefined ? undefined : { at, value: mapped };
    };
    const faults: unknown[] = [];
    const report = (fault: unknown): void => void faults.push(fault);
    const made = await history.rewrite(pieces, mapPiece, { ...common, restoreTool, report });
    if (faults.length > 0) throw faults[0];

    const lost = made.report.findings.find(({ ruleId }) => ruleId === 'outcomes-left-out');
    if (lost) noteActivity(name, 'error', `${lost.message}: ${lost.suggestion}`);
    // The model no longer has the packed results, so a repeat of one must be sent again.
    if (made.report.edited && session) await store?.forgetSession(session);
    return changesBetween(pieces, made.messages, halves);
  }

  return {
    async answer(line) {
      try {
        return stringifyExactly({ changes: await changesTo(read(parseExactly(line))) });
      } catch (error) {
        noteError(name, error);
        // What was made while the store failed has no ref, and must not be sent later either.
        histories.clear();
        return JSON.stringify({ changes: [] });
      }
    },
    close: async () => store?.close(),
  };
}

function settingsOf(
  settings: Settings,
  budgetTokens: Cap | undefined,
  store: Store | undefined,
  restoreTool: string,
): Omit<HistorySettings, 'restoreTool' | 'report'> {
  return {
    budgetChars: settings.historyBudgetChars,
    budgetTokens,
    // The hook has counted each result on its way in.
    store: store && { begin: () => store.begin(), read: (ref) => store.read(ref), record: async () => {} },
    fillsRestores: false,
    askerOf: () => undefined,
    announce() {},
    requestFor(text, call) {
      // The hook has had its turn at every result, so only the history budget may cut one now.
      const whole = { budgetChars: undefined, minChars: text.length + 1, maxProtectedChars: undefined };
      const isFinal = call.tool === restoreTool || SHORTENED.test(text);
      const stated = { ...settings, ...whole, ...call, ...(isFinal && { family: 'protected' as const }) };
      return { settings: settle(compressOptions, stated), clock: Date.now };
    },
  };
}

/** Only what differs goes back, so that every other message stays the host's own object. */
function changesBetween(before: readonly Piece[], after: readonly Piece[], halves: HostRequest['halves']): Change[] {
  const sent = new Map<number, Json[]>();
  for (const { at, value } of after) sent.set(at, [...(sent.get(at) ?? []), value]);
  const same = new Set(after);
  const changed = new Set(before.filter((piece) => !same.has(piece)).map(({ at }) => at));
  return [...changed].reverse().map((at) => {
    const [first = null, second] = sent.get(at) ?? [];
    return [at, halves ? halves.join(first, second) : first];
  });
}
