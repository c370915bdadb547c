import { text } from '../options/option.ts';
import { restoreOptions } from '../options/restore.ts';
import { checkArguments } from '../options/tool-arguments.ts';
import { type ReadableStore, restoreText } from './restore.ts';

/** Under every host's own cut of a tool result. */
const PAGE_CHARS = 8000;
/** Even with every character escaped, a reply stays under the 10 MiB at which a client drops the connection. */
export const LARGEST_MCP_PAGE_CHARS = 1_000_000;

/** Restoring as a model sees it, through MCP and in frameworks. */
export const restoreSignature = {
  description:
    'Read what a "[trc: …]" marker left out of a tool result, without running the tool again. ' +
    'Give the ref and a query in plain words, or one of lines, find, grep, pointer and bytes.',
  options: {
    ref: text('REF', 'The sha256:… in the marker'),
    ...restoreOptions,
    maxChars: { ...restoreOptions.maxChars, help: `Size of a page, ${PAGE_CHARS} by default` },
  },
  required: ['ref'],
} as const;

/** One page for a model's call of the tool `name`, of at most `mostChars` whatever the call asks. */
export async function restorePage(
  store: ReadableStore,
  args: unknown,
  name: string,
  mostChars: number,
): Promise<string> {
  const { ref, maxChars = PAGE_CHARS, ...selection } = checkArguments(restoreSignature, args);
  const page = { ...selection, maxChars: Math.min(maxChars, mostChars) };
  return (await restoreText(store, ref, page, { kind: 'tool', name })).text;
}
