import { LRUCache } from 'lru-cache';
import { digestOf, type ToolText } from './history.ts';
import type { ToolOptions } from './types.ts';

const REMEMBERED_QUERIES = 20_000;

type QueryOf = (result: ToolText, ask: ToolOptions['query']) => Promise<string | undefined>;

/**
 * Asks the application for each result's query once. The answer is remembered under the messages that led to the call,
 * so a result stays as it was sent even if the callback would now say something else, and the same call in another
 * conversation is asked about again.
 */
export function rememberingQueries(report: (error: unknown) => void): (messages: readonly unknown[]) => QueryOf {
  const queries = new LRUCache<string, string>({ max: REMEMBERED_QUERIES });

  return (messages) => {
    const digests: string[] = [];
    async function digestUpTo(index: number): Promise<string | undefined> {
      while (digests.length <= index) {
        digests.push(await digestOf(digests.at(-1) + JSON.stringify(messages[digests.length], withoutBytes)));
      }
      return digests[index];
    }

    return async ({ callId, tool, input, calledAt }, ask) => {
      if (!ask || tool === undefined) return undefined;
      const key = `${await digestUpTo(calledAt).catch(report)} ${callId}`;
      if (!queries.has(key)) {
        queries.set(key, '');
        try {
          const query = ask({ toolName: tool, input, messages: messages.slice(0, calledAt + 1) });
          if (typeof query === 'string') queries.set(key, query);
          else if (query != null) report(new TypeError('query must return a string or undefined, synchronously'));
        } catch (error) {
          report(error);
        }
      }
      return queries.get(key) || undefined;
    };
  };
}

/** The bytes of an image are slow to write as JSON, and tell conversations apart no better than its size. */
function withoutBytes(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (original instanceof Uint8Array) return original.length;
  return typeof value === 'bigint' ? String(value) : value;
}
