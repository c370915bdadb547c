import {
  type HostCut,
  type ResultTraits,
  sentByClaudeCode,
  sentByCodex,
  sentByCopilot,
  sentByGemini,
  sentByOpenCode,
  sentByPi,
} from '../operations/host-cuts.ts';
import type { Outcome } from '../operations/outcome.ts';

/** One of a result's two forms, its blocks or its structured content, as a client would hand it to the model. */
export interface Form {
  readonly before: string;
  readonly after: string;
  /** Its text that lost most. None if the form is unchanged. */
  readonly outcome: Outcome | undefined;
}

/** What a client does with a result, as far as that changes what we save. */
interface Habits {
  /** The form that the model gets when a result has both. */
  readonly reads?: 'blocks' | 'structured';
  readonly sends: HostCut;
}

/** By the name that each gives in `clientInfo`. */
const CLIENTS = new Map<string | undefined, Habits>([
  ['claude-code', { reads: 'structured', sends: sentByClaudeCode }],
  ['codex-mcp-client', { reads: 'structured', sends: sentByCodex }],
  ['opencode', { reads: 'blocks', sends: sentByOpenCode }],
  ['kilo', { reads: 'blocks', sends: sentByOpenCode }],
  ['pi', { reads: 'blocks', sends: sentByPi }],
  ['copilot-cli', { sends: sentByCopilot }],
  ['gemini-cli-mcp-client', { sends: sentByGemini }],
]);

/** Most clients cut a result at about this size. */
const OTHER_CLIENT: Habits = { sends: ({ length }) => Math.min(length, 50_000) };

export interface Saving {
  /** With the sizes of its whole form, after the client's own cuts. */
  readonly outcome: Outcome;
  readonly tool: string;
}

/** What the model was spared. Where it is not known which form a client reads, the smaller saving is assumed. */
export function savingOf(
  forms: { readonly blocks: Form; readonly structured: Form | undefined },
  call: { readonly tool: string; readonly client: string | undefined },
  traits: ResultTraits,
): Saving | undefined {
  const { reads, sends } = CLIENTS.get(call.client) ?? OTHER_CLIENT;
  const { blocks, structured = blocks } = forms;
  const saved = (form: Form): number => sends(form.before, traits) - sends(form.after, traits);
  const readsBlocks = reads ? reads === 'blocks' : blocks.before !== '' && saved(blocks) <= saved(structured);
  const { outcome, before, after } = readsBlocks ? blocks : structured;
  if (!outcome) return undefined;
  const sizes = { inputChars: sends(before, traits), usedChars: sends(after, traits) };
  return { outcome: { ...outcome, ...sizes }, tool: call.tool };
}

/** What the model gets of a result that is left as it is. A client of unknown habits is taken to send the larger form. */
export function sentWhole(
  { blocks, structured = blocks }: { readonly blocks: string; readonly structured: string | undefined },
  client: string | undefined,
  traits: ResultTraits,
): number {
  const { reads, sends } = CLIENTS.get(client) ?? OTHER_CLIENT;
  const sizes = { blocks: sends(blocks, traits), structured: sends(structured, traits) };
  return reads ? sizes[reads] : Math.max(sizes.blocks, sizes.structured);
}
