import { hashOf } from '../../lib/base/hash.ts';
import { restoreText } from '../../lib/operations/restore.ts';

export const SHELL = { kind: 'shell' };
export const TOOL = { kind: 'tool', name: 'mcp__trc__restore' };

/** A store of one original, which it hands out in chunks of the given size. */
export function storeOf(content, chunkBytes = 65_536) {
  const bytes = Buffer.from(content);
  const ref = hashOf('any original');
  const seen = { usages: [], closed: 0 };
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const store = {
    read: async () => ({ ref, size: bytes.length, chunks, close: async () => seen.closed++ }),
    record: async (usage) => seen.usages.push(usage),
  };
  const restore = (selection, route = SHELL) => restoreText(store, ref, selection, route);
  async function pages(selection, route = SHELL, most = Infinity) {
    const reports = [await restore(selection, route)];
    while (reports.at(-1).next && reports.length < most) reports.push(await restore(reports.at(-1).next, route));
    return reports;
  }
  return { ref, store, seen, restore, pages, text: async (selection) => (await restore(selection)).text };
}
