import * as v from 'valibot';
import { CompressorError } from '../../base/errors.ts';
import type { IgnoredEvent } from './contract.ts';

const REMARK_CHARS = 2500;

/** Checks a payload and hands back the original, so that a reply keeps the fields that the schema does not name. */
export function checked<Schema extends v.GenericSchema>(schema: Schema, payload: unknown): v.InferInput<Schema> {
  const { issues } = v.safeParse(schema, payload, { abortEarly: true });
  if (!issues) return payload;
  const place = v.getDotPath(issues[0]) ?? 'its top level';
  throw new CompressorError('BAD_DOCUMENT', `the payload has an unexpected shape at ${place}`);
}

export const ignored = (why: string): IgnoredEvent => ({ kind: 'ignored', why });

/** A result that the model gets as `text`, and that we never shorten. It still counts among those that were seen. */
export function leftAlone(tool: string, text: string): IgnoredEvent {
  return { ...ignored('a result that is left alone'), passed: { tool, text, hostChars: text.length } };
}

/** The `command` among a tool's arguments. */
export function commandIn(args: unknown): string | undefined {
  return v.is(v.object({ command: v.string() }), args) ? args.command : undefined;
}

const TextBlock = v.object({ type: v.literal('text'), text: v.string() });
const ResourceBlock = v.object({ type: v.literal('resource'), resource: v.object({ text: v.string() }) });
const WithAudience = v.object({ annotations: v.object({ audience: v.array(v.string()) }) });

/** The text of an MCP block: its own, or that of the resource in it. An image has none. */
export function textOfBlock(block: unknown): string | undefined {
  if (v.is(TextBlock, block)) return block.text;
  return v.is(ResourceBlock, block) ? block.resource.text : undefined;
}

/** The blocks whose text we shorten. Beside text for the model, what is meant only for the user is not mixed into it. */
function blocksToShorten(blocks: readonly unknown[]): unknown[] {
  const withTexts = blocks.filter((block) => textOfBlock(block) !== undefined);
  const forModel = withTexts.filter(
    (block) => !v.is(WithAudience, block) || block.annotations.audience.includes('assistant'),
  );
  return forModel.length > 0 ? forModel : withTexts;
}

/** The text of an MCP result. Its blocks share one budget, so many small ones count as one large one. */
export function textOfBlocks(blocks: readonly unknown[]): string {
  return blocksToShorten(blocks).map(textOfBlock).join('\n');
}

/** The blocks with that text replaced by `short`, in the place of the first. Images and the like stay. */
export function withText(blocks: readonly unknown[], short: string): unknown[] {
  const replaced = new Set(blocksToShorten(blocks));
  const first = blocks.findIndex((block) => replaced.has(block));
  return blocks.flatMap((block, index) => {
    if (index !== first) return replaced.has(block) ? [] : [block];
    if (v.is(ResourceBlock, block)) return [{ ...block, resource: { ...block.resource, text: short } }];
    return [{ ...(block as object), text: short }];
  });
}

/** Splits off the end of an output that `remark` matches: the host's own words, which a reply must keep. */
export function splitRemark(output: string, remark: RegExp): [text: string, remark: string] {
  const found = remark.exec(output.slice(-REMARK_CHARS))?.[0] ?? '';
  return [output.slice(0, output.length - found.length), found];
}
