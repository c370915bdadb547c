import * as v from 'valibot';
import { parsedOrNothing } from '../base/json.ts';
import type { ResultTraits } from '../operations/host-cuts.ts';
import { isUnreadable, type Outcome, throwIfFaulty } from '../operations/outcome.ts';
import { type CompressRequest, isSmall, largestBudget } from '../operations/request.ts';
import type { CompressSettings } from '../options/compress.ts';
import { arrayOf, membersOf, partsOf, valueAt, withMembers } from './raw-json.ts';
import { type Form, type Saving, savingOf, sentWhole } from './savings.ts';
import type { Call } from './session.ts';

/** Text blocks beside the longest stay as they are while they take no more than this share of the budget. */
const REMARKS_SHARE = 0.25;
/** With less room than this for each, resources would be little but headers, so they are shortened as one text. */
const LEAST_PART_CHARS = 1000;

const TextBlock = v.object({ type: v.literal('text'), text: v.string() });
const TextResource = v.object({
  type: v.literal('resource'),
  resource: v.object({ uri: v.string(), text: v.string() }),
});
const WithAudience = v.object({ annotations: v.object({ audience: v.array(v.string()) }) });
/** A file that was read, or a page that the client shows. */
const WHOLE_RESOURCE = /^(?:file|ui):/i;

export interface Services {
  readonly settings: CompressSettings;
  readonly budgetTokens: number | undefined;
  compress(text: string, request: Omit<CompressRequest, 'clock'>, budgetTokens: number | undefined): Promise<Outcome>;
}

export interface Shortened {
  readonly line: string;
  readonly saving: Saving | undefined;
}

type Short = Outcome & { readonly output: string };
type Budgets = Pick<Services, 'settings' | 'budgetTokens'>;
type Shorten = (text: string, budgets: Budgets, wrap?: CompressRequest['wrap']) => Promise<Short | undefined>;

interface ContentBlock {
  /** As it is written in the line. */
  json: string;
  /** What a model reads of it. An image has none. */
  text: string | undefined;
  readonly kind: 'text' | 'resource' | 'other';
  readonly uri?: string;
  /** Equal for blocks that are meant for the same readers. */
  readonly audience: string;
}

/** Blocks that are shortened as one text, which then takes the place of the first. */
type Part = readonly ContentBlock[];

/** A response with its long texts shortened, or nothing if all is best left whole. Rejects on a fault of ours. */
export async function shortenResponse(line: string, call: Call, services: Services): Promise<Shortened | undefined> {
  const result = valueAt(line, 'result');
  const members = membersOf(result);
  const before = partsOf(members.get('content') ?? '[]').map(blockOf);
  const structured = members.get('structuredContent');
  const shorten = shortenerFor(call, services);

  const { after, outcomes } = await shortenBlocks(before, shorten, services);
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
      const short = await shorten(structured, services, asOneLineObject);
      if (short) changes.structuredContent = short.output;
      if (short) structuredForm = { ...structuredForm, after: short.output, outcome: short };
    }
  }

  if (Object.keys(changes).length === 0) return undefined;
  const saving = savingOf({ blocks, structured: structuredForm }, call, traitsOf(members, before));
  return { line: withMembers(line, { result: withMembers(result, changes) }), saving };
}

/** How many characters the model gets of a response that is left as it is. */
export function wholeCharsOf(line: string, call: Call): number {
  const members = membersOf(valueAt(line, 'result'));
  const blocks = partsOf(members.get('content') ?? '[]').map(blockOf);
  const structured = members.get('structuredContent');
  const forms = { blocks: textOf(blocks, ''), structured: structured === 'null' ? undefined : structured };
  return sentWhole(forms, call.client, traitsOf(members, blocks));
}

const traitsOf = (members: ReadonlyMap<string, string>, blocks: readonly ContentBlock[]): ResultTraits => ({
  isError: members.get('isError') === 'true',
  hasMedia: blocks.some(({ text }) => text === undefined),
  hasSeveralParts: blocks.length > 1,
});

function blockOf(json: string): ContentBlock {
  const block: unknown = JSON.parse(json);
  const roles = v.is(WithAudience, block) ? block.annotations.audience : ['assistant', 'user'];
  const common = { json, audience: ['assistant', 'user'].filter((role) => roles.includes(role)).join() };
  if (v.is(TextBlock, block)) return { ...common, text: block.text, kind: 'text' };
  if (!v.is(TextResource, block)) return { ...common, text: undefined, kind: 'other' };
  const { uri, text } = block.resource;
  return { ...common, uri, text, kind: WHOLE_RESOURCE.test(uri) ? 'other' : 'resource' };
}

function withText(block: ContentBlock, text: string): ContentBlock {
  const { json, kind } = block;
  const change = { text: JSON.stringify(text) };
  const changes = kind === 'text' ? change : { resource: withMembers(valueAt(json, 'resource'), change) };
  return { ...block, json: withMembers(json, changes), text };
}

const charsOf = (blocks: readonly ContentBlock[]): number =>
  blocks.reduce((sum, { text = '' }) => sum + text.length, 0);
const textOf = (blocks: readonly ContentBlock[], between = '\n'): string =>
  blocks.map(({ text }) => text).join(between);

/** All text shares one budget. The smaller parts go first, and leave what they do not need to the larger. */
async function shortenBlocks(
  before: readonly ContentBlock[],
  shorten: Shorten,
  { settings, budgetTokens }: Budgets,
): Promise<{ after: ContentBlock[]; outcomes: Short[] }> {
  const parts = divided(before, { settings, budgetTokens }).toSorted((a, b) => charsOf(a) - charsOf(b));
  const isAllSmall = isSmall(charsOf(parts.flat()), settings);
  // What a whole part takes in tokens is not known here, so each gets the same number.
  const tokensEach = budgetTokens && Math.max(1, Math.floor(budgetTokens / parts.length));
  let room = largestBudget(settings);

  const replacements = new Map<ContentBlock, ContentBlock[]>();
  const outcomes: Short[] = [];
  for (const [index, part] of parts.entries()) {
    const share = Math.max(1, Math.floor(room / (parts.length - index)));
    const own = isAllSmall || parts.length === 1 ? settings : heldTo(share, settings);
    const short = await shorten(sourceOf(part), { settings: own, budgetTokens: tokensEach });
    // A protected text passes at any size, and must not take the room of the others.
    room -= Math.min(share, short?.output.length ?? charsOf(part));
    if (!short) continue;
    outcomes.push(short);
    for (const block of part)
      replacements.set(block, block === part[0] ? [standingFor(part, block, short.output)] : []);
  }
  return { after: before.flatMap((block) => replacements.get(block) ?? block), outcomes };
}

/** No part mixes audiences, since a client may give the model only the blocks that are meant for it. */
function divided(blocks: readonly ContentBlock[], { settings, budgetTokens }: Budgets): Part[] {
  const own = blocks.filter(({ kind }) => kind !== 'other');
  const room = largestBudget(settings);
  const isCrowded = own.filter(({ kind }) => kind === 'resource').length * LEAST_PART_CHARS > room;
  const parts = [...new Set(own.map(({ audience }) => audience))].flatMap((audience): Part[] => {
    const ofKind = (kind: string): Part => own.filter((block) => block.audience === audience && block.kind === kind);
    const [texts, resources] = [ofKind('text'), ofKind('resource')];
    if (budgetTokens) return [texts, resources];
    // JSON with a sentence before or after it is still JSON if it is shortened alone.
    const longest = texts.toSorted((a, b) => charsOf([b]) - charsOf([a])).slice(0, 1);
    const remarks = texts.filter((block) => block !== longest[0]);
    return [
      ...(charsOf(remarks) <= REMARKS_SHARE * room ? [remarks, longest] : [texts]),
      ...(isCrowded && charsOf(own) > room ? [resources] : resources.map((block) => [block])),
    ];
  });
  return parts.filter((part) => part.length > 0);
}

/** Lowers the budgets without stating one, so that a cut is still made only where it is worth a restore. */
function heldTo(share: number, settings: CompressSettings): CompressSettings {
  if (settings.budgetChars !== undefined) return { ...settings, budgetChars: share };
  const keys = ['minChars', 'logBudgetChars', 'jsonBudgetChars', 'listingBudgetChars'] as const;
  return { ...settings, ...Object.fromEntries(keys.map((key) => [key, Math.min(settings[key], share)])) };
}

/** Resources that are joined lose their blocks, so each brings its address into the text. */
function sourceOf(part: Part): string {
  return part
    .map(({ uri, text }) => (uri === undefined || part.length === 1 ? text : `Resource ${uri}\n${text}`))
    .join('\n');
}

/** The text of several resources is not that of the first one's address, so it becomes a text block. */
function standingFor(part: Part, first: ContentBlock, text: string): ContentBlock {
  if (first.kind === 'text' || part.length === 1) return withText(first, text);
  return withText(
    { ...first, kind: 'text', json: withMembers(first.json, { type: '"text"', resource: undefined }) },
    text,
  );
}

function shortenerFor({ tool, command, restoreTool }: Call, { compress }: Services): Shorten {
  return async (text, { settings, budgetTokens }, wrap) => {
    const restoreRoute = { kind: 'tool', name: restoreTool } as const;
    const request = { settings: { ...settings, tool, command }, restoreRoute, agent: 'proxy', wrap };
    const outcome = await compress(text, request, budgetTokens);
    throwIfFaulty(outcome, settings.secrets);
    if (isUnreadable(outcome) && settings.budgetChars === undefined && budgetTokens === undefined) return undefined;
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
