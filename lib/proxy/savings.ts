import type { Outcome } from '../operations/outcome.ts';

/** One of a result's two forms, its blocks or its structured content, as a client would hand it to the model. */
export interface Form {
  readonly charsBefore: number;
  readonly charsAfter: number;
  /** Its text that lost most. None if the form is unchanged. */
  readonly outcome: Outcome | undefined;
}

/** What a client does with a result, as far as that changes what we save. */
interface Habits {
  /** The form that the model gets when a result has both. */
  readonly reads?: 'blocks' | 'structured';
  /** How much of a result of this size it sends on. */
  sends(chars: number, isError: boolean): number;
}

/** By the name that each gives in `clientInfo`. `npm run test:hosts` holds the numbers to the real programs. */
const CLIENTS = new Map<string | undefined, Habits>([
  [
    'claude-code',
    {
      reads: 'structured',
      sends(chars, isError) {
        if (isError) return Math.min(chars, 10_000);
        // A longer result is saved to a file. The model gets a preview or, of a still longer one, only a notice.
        if (chars > 100_000) return 1400;
        return chars > 50_000 ? 2250 : chars;
      },
    },
  ],
  ['codex-mcp-client', { reads: 'structured', sends: (chars) => Math.min(chars, 48_000) }],
  ['opencode', { reads: 'blocks', sends: (chars, isError) => (isError ? chars : Math.min(chars, 51_500)) }],
]);

/** Most clients cut a result at about this size. */
const OTHER_CLIENT: Habits = { sends: (chars) => Math.min(chars, 50_000) };

export interface Saving {
  /** With the sizes of its whole form, after the client's own cuts. */
  readonly outcome: Outcome;
  readonly tool: string;
}

/** What the model was spared. Of a client whose habits are unknown, the smaller saving is assumed. */
export function savingOf(
  forms: { readonly blocks: Form; readonly structured: Form | undefined },
  call: { readonly tool: string; readonly client: string | undefined },
  isError: boolean,
): Saving | undefined {
  const { reads, sends } = CLIENTS.get(call.client) ?? OTHER_CLIENT;
  const { blocks, structured = blocks } = forms;
  const saved = (form: Form): number => sends(form.charsBefore, isError) - sends(form.charsAfter, isError);
  const readsBlocks = reads ? reads === 'blocks' : blocks.charsBefore > 0 && saved(blocks) <= saved(structured);
  const { outcome, charsBefore, charsAfter } = readsBlocks ? blocks : structured;
  if (!outcome) return undefined;
  const sizes = { inputChars: sends(charsBefore, isError), usedChars: sends(charsAfter, isError) };
  return { outcome: { ...outcome, ...sizes }, tool: call.tool };
}
