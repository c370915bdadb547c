import { adapterOptions, RESTORE_TOOL, settleHistoryOptions } from '../api/history-options.ts';
import type { AdapterOptions } from '../api/history-types.ts';
import type { MapMessage } from '../history/conversation.ts';
import type { Json } from '../history/formats/format.ts';
import { History } from '../history/history.ts';
import { restoreSignature } from '../operations/restore-tool.ts';
import { checkOptions } from '../options/option.ts';
import { type ArgumentsSchema, argumentsSchema } from '../options/tool-arguments.ts';
import type { Store } from '../store/contract.ts';
import { memoryStore } from '../store/memory.ts';

/** What the adapters share. Each adds only the shape of its framework's messages and tools. */
interface Adapter {
  readonly store: Store;
  /** The history to send in place of this one. Never rejects. */
  rewrite<Message>(messages: readonly Message[], mapMessage: MapMessage<Message>): Promise<Message[]>;
  readonly restoreTool: {
    readonly name: string;
    readonly description: string;
    readonly schema: ArgumentsSchema;
    /** Never rejects. */
    run(args: unknown): Promise<string>;
  };
  report(error: unknown): void;
}

/** Whether the AI SDK's metadata of a piece of reasoning marks it as Anthropic's signed or redacted thinking. */
export const isSignedThinking = (metadata: Json): boolean =>
  (metadata?.anthropic?.signature ?? metadata?.anthropic?.redactedData) != null;

export function createAdapter<Message>(stated: AdapterOptions<Message>): Adapter {
  const given = checkOptions(adapterOptions, stated);
  const { announceReport, ...settled } = settleHistoryOptions(given);
  const settings = { ...settled, store: given.store ?? memoryStore(), restoreTool: RESTORE_TOOL, fillsRestores: false };
  const history = new History();
  return {
    store: settings.store,
    report: settings.report,
    async rewrite(messages, mapMessage) {
      try {
        const rewritten = await history.rewrite(messages, mapMessage, settings);
        announceReport(rewritten.report);
        return rewritten.messages;
      } catch (error) {
        settings.report(error);
        return [...messages];
      }
    },
    restoreTool: {
      name: RESTORE_TOOL,
      description: restoreSignature.description,
      schema: argumentsSchema(restoreSignature),
      run: (args) => history.restore(args, settings),
    },
  };
}
