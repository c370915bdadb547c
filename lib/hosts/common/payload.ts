import * as v from 'valibot';
import { CompressorError } from '../../base/errors.ts';
import type { HostEvent } from './contract.ts';

/** Checks a payload and hands back the original, so that a reply keeps the fields that the schema does not name. */
export function checked<Schema extends v.GenericSchema>(schema: Schema, payload: unknown): v.InferInput<Schema> {
  const { issues } = v.safeParse(schema, payload, { abortEarly: true });
  if (!issues) return payload;
  const place = v.getDotPath(issues[0]) ?? 'its top level';
  throw new CompressorError('BAD_DOCUMENT', `the payload has an unexpected shape at ${place}`);
}

export const ignored = (why: string): HostEvent => ({ kind: 'ignored', why });

/** The `command` among a tool's arguments. */
export function commandIn(args: unknown): string | undefined {
  return v.is(v.object({ command: v.string() }), args) ? args.command : undefined;
}

const TextBlock = v.object({ type: v.literal('text'), text: v.string() });

export const isTextBlock = (block: unknown): block is v.InferInput<typeof TextBlock> => v.is(TextBlock, block);

/** The text of an MCP result. Its blocks share one budget, so many small ones count as one large one. */
export function textOfBlocks(blocks: readonly unknown[]): string {
  return blocks.flatMap((block) => (isTextBlock(block) ? [block.text] : [])).join('\n');
}

/** The blocks with all their text replaced by `short`, in the place of the first. Images and the like stay. */
export function withText(blocks: readonly unknown[], short: string): unknown[] {
  const first = blocks.findIndex(isTextBlock);
  return blocks.flatMap((block, index) => {
    if (!isTextBlock(block)) return [block];
    return index === first ? [{ ...block, text: short }] : [];
  });
}
