import * as v from 'valibot';
import { parsedOrNothing } from '../base/json.ts';
import { isUnreadable, type Outcome, throwIfFaulty } from '../operations/outcome.ts';
import { type CompressRequest, largestBudget } from '../operations/request.ts';
import type { CompressSettings } from '../options/compress.ts';
import { arrayOf, membersOf, partsOf, valueAt, withMembers } from './raw-json.ts';
import { type Form, type Saving, savingOf } from './savings.ts';
import type { Call } from './session.ts';

/** Text blocks beside the longest stay as they are while they take no more than this share of the budget. */
const REMARKS_SHARE = 0.25;

const TextBlock = v.object({ type: v.literal('text'), text: v.string() });
const TextResource = v.object({
  type: v.literal('resource'),
  resource: v.object({ uri: v.string(), text: v.string() }),
});
/** A file that was read, or a page that the client shows. */
const WHOLE_RESOURCE = /^(?:file|ui):/i;

export interface Services {
  readonly settings: CompressSettings;
  /** `compress` holds each text to it. */
  readonly budgetTokens: number | undefined;
  compress(text: string, request: Omit<CompressRequest, 'clock'>): Promise<Outcome>;
}

export interface Shortened {
  readonly line: string;
  readonly saving: Saving | undefined;
}

type Short = Outcome & { readonly output: string };
type Shorten = (
  text: string,
  more?: Pick<CompressRequest, 'wrap'> & { spentChars?: number },
) => Promise<Short | undefined>;

interface ContentBlock {
  /** As it is written in the line. */
  json: string;
  /** What a model reads of it. An image has none. */
  text: string | undefined;
  readonly kind: 'text' | 'resource' | 'other';
}

/** A response with its long texts shortened, or nothing if all is best left whole. Rejects on a fault of ours. */
export async function shortenResponse(line: string, call: Call, services: Services): Promise<Shortened | undefined> {
  const result = valueAt(line, 'result');
  const members = membersOf(result);
  const before = partsOf(members.get('content') ?? '[]').map(blockOf);
  const structured = members.get('structuredContent');
  const shorten = shortenerFor(call, services);

  // What remarks take of a budget in tokens is not known here, so under one they are shortened with the rest.
  const remarksRoom = services.budgetTokens === undefined ? REMARKS_SHARE * largestBudget(services.settings) : 0;
  const { after, outcomes } = await shortenBlocks(before, shorten, remarksRoom);
  const [outcome] = outcomes.toSorted((a, b) => b.inputChars - a.inputChars);
  const blocks: Form = { before: textOf(before, ''), after: textOf(after, ''), outcome };
  const changes: Record<string, string | undefined> = outcome
    ? { content: arrayOf(after.map(({ json }) => json)) }
    : {};

  let structuredForm: Form | undefined;
  if (structured !== undefined && structured !== 'null') {
    structuredForm = { before: structured, after: structured, outcome: undefined };
    if (repeatsText(structured, before)) {
      // Many clients show the model this copy instead of the text, so it must go with the text.
      if (outcome) changes.structuredContent = undefined;
      structuredForm = { ...blocks, before: structured };
    } else if (before.every(({ kind }) => kind === 'text')) {
      // Beside other blocks it may hold their data, such as an image's.
      const short = await shorten(structured, { wrap: asOneLineObject });
      if (short) changes.structuredContent = short.output;
      if (short) structuredForm = { ...structuredForm, after: short.output, outcome: short };
    }
  }

  if (Object.keys(changes).length === 0) return undefined;
  const traits = {
    isError: members.get('isError') === 'true',
    hasMedia: before.some(({ text }) => text === undefined),
    hasSeveralParts: before.length > 1,
  };
  const saving = savingOf({ blocks, structured: structuredForm }, call, traits);
  return { line: withMembers(line, { result: withMembers(result, changes) }), saving };
}

function blockOf(json: string): ContentBlock {
  const block: unknown = JSON.parse(json);
  if (v.is(TextBlock, block)) return { json, text: block.text, kind: 'text' };
  if (!v.is(TextResource, block)) return { json, text: undefined, kind: 'other' };
  const { uri, text } = block.resource;
  return { json, text, kind: WHOLE_RESOURCE.test(uri) ? 'other' : 'resource' };
}

function withText({ json, kind }: ContentBlock, text: string): ContentBlock {
  const change = { text: JSON.stringify(text) };
  const changes = kind === 'text' ? change : { resource: withMembers(valueAt(json, 'resource'), change) };
  return { json: withMembers(json, changes), text, kind };
}

const charsOf = (blocks: readonly ContentBlock[]): number =>
  blocks.reduce((sum, { text = '' }) => sum + text.length, 0);
const textOf = (blocks: readonly ContentBlock[], between = '\n'): string =>
  blocks.map(({ text }) => text).join(between);

/** The text blocks share one budget. Each embedded resource is a document with a budget of its own. */
async function shortenBlocks(
  before: readonly ContentBlock[],
  shorten: Shorten,
  remarksRoom: number,
): Promise<{ after: ContentBlock[]; outcomes: Short[] }> {
  const texts = before.filter(({ kind }) => kind === 'text');
  // JSON with a sentence before or after it is still JSON if it is shortened alone.
  const longest = texts.toSorted((a, b) => charsOf([b]) - charsOf([a])).slice(0, 1);
  const remarksChars = charsOf(texts) - charsOf(longest);
  const groups = [
    remarksChars <= remarksRoom ? { group: longest, spentChars: remarksChars } : { group: texts, spentChars: 0 },
    ...before.filter(({ kind }) => kind === 'resource').map((block) => ({ group: [block], spentChars: 0 })),
  ];

  const replacements = new Map<ContentBlock, ContentBlock[]>();
  const outcomes: Short[] = [];
  for (const { group, spentChars } of groups) {
    const short = await shorten(textOf(group), { spentChars });
    if (!short) continue;
    outcomes.push(short);
    for (const block of group) replacements.set(block, block === group[0] ? [withText(block, short.output)] : []);
  }
  return { after: before.flatMap((block) => replacements.get(block) ?? block), outcomes };
}

function shortenerFor({ tool, command, restoreTool }: Call, { settings, budgetTokens, compress }: Services): Shorten {
  return async (text, { wrap, spentChars = 0 } = {}) => {
    const budgetChars = settings.budgetChars && settings.budgetChars - spentChars;
    const own = { ...settings, budgetChars, tool, command };
    const restoreRoute = { kind: 'tool', name: restoreTool } as const;
    const outcome = await compress(text, { settings: own, restoreRoute, agent: 'proxy', wrap });
    throwIfFaulty(outcome, settings.secrets);
    if (isUnreadable(outcome) && budgetChars === undefined && budgetTokens === undefined) return undefined;
    return typeof outcome.output === 'string' ? { ...outcome, output: outcome.output } : undefined;
  };
}

/** Whether structured content is the text again: as a string or as its JSON, bare or under one key such as `result`. */
function repeatsText(structured: string, blocks: readonly ContentBlock[]): boolean {
  const text = textOf(blocks.filter(({ kind }) => kind === 'text'));
  const whole: unknown = JSON.parse(structured);
  const members = structured.startsWith('{') ? Object.values(whole as object) : [];
  const candidates = members.length === 1 ? [whole, ...members] : [whole];
  if (candidates.includes(text)) return true;
  const compact = JSON.stringify(parsedOrNothing(text));
  return compact !== undefined && candidates.some((value) => JSON.stringify(value) === compact);
}

/** Clients before 2026-07-28 accept only an object here. At a tiny budget or past a limit, JSON is cut as plain text. */
function asOneLineObject(short: string): string {
  const isObject = short.startsWith('{') && parsedOrNothing(short) !== undefined;
  return isObject ? short.replace(/[\r\n]/g, '') : JSON.stringify({ '[trc]': short });
}
