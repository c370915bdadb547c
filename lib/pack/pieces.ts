import { type Recovery, shortRef } from '../base/ref.ts';
import { counted } from '../base/text.ts';
import type { CheckedResult, CheckedSection } from './document.ts';
import type { EvidenceMode } from './types.ts';
import type { SectionTally, SummaryWording } from './wording.ts';

/** What became of a text that was to be stored. */
export type StoredText = Recovery & { readonly masks?: number };

/** A section with the forms that it can take in a summary. */
export interface SectionPiece {
  readonly part: CheckedSection;
  /** Absent if the section has no text, may only be pointed at, or is sure not to fit. */
  readonly whole: string | undefined;
  /** The whole or the pointer line: the least that the section takes unless it is folded. */
  readonly least: string;
  /** Declared or computed. */
  readonly sourceHash: string | undefined;
  readonly stored: StoredText | undefined;
  /** What its line says of how to get the text. */
  readonly wayBack: string | undefined;
}

/** A result with its line and its pieces. */
export interface ResultGroup {
  readonly result: CheckedResult;
  readonly line: string;
  readonly pieces: readonly SectionPiece[];
  /** The length of the blocks of its required sections. */
  readonly requiredChars: number;
  /** The least length of the blocks of its other sections, unless they are folded. */
  readonly optionalChars: number;
  /** What those count as when they are folded. */
  readonly optional: SectionTally;
}

interface PieceRules {
  readonly budgetChars: number;
  readonly evidence: EvidenceMode;
  readonly wording: SummaryWording;
  readonly hash: (text: string) => string;
  /** Given when omitted text is stored. */
  readonly storedAs?: ((part: CheckedSection) => StoredText) | undefined;
}

export function groupOf(result: CheckedResult, rules: PieceRules): ResultGroup {
  const pieces = result.parts.map((part) => pieceOf(part, rules));
  const optional = { sections: 0, chars: 0 };
  let [requiredChars, optionalChars] = [0, 0];
  for (const { part, least } of pieces) {
    if (part.isRequired) {
      requiredChars += least.length;
      continue;
    }
    optionalChars += least.length;
    optional.sections += 1;
    optional.chars += part.section.text?.length ?? 0;
  }
  return { result, line: rules.wording.resultLine(result), pieces, requiredChars, optionalChars, optional };
}

function pieceOf(part: CheckedSection, { budgetChars, evidence, storedAs, hash, wording }: PieceRules): SectionPiece {
  const { text, kind } = part.section;
  if (text === undefined || part.isRequired) {
    const { sourceHash } = part;
    const whole = text === undefined ? undefined : wording.wholeBlock(part, text);
    const least = whole ?? wording.pointerLine(part, sourceHash);
    return { part, whole, least, sourceHash, stored: undefined, wayBack: sourceHash };
  }

  const sourceHash = part.sourceHash ?? hash(text);
  const stored = storedAs?.(part);
  const wayBack = stored ? wayBackFrom(stored) : (part.sourceHash ?? shortRef(sourceHash));
  const pointer = wording.pointerLine(part, wayBack);
  const isBarred = evidence === 'pointer' && kind === 'evidence';
  const whole =
    isBarred || text.length > Math.max(budgetChars, pointer.length) ? undefined : wording.wholeBlock(part, text);
  const least = whole !== undefined && whole.length <= pointer.length ? whole : pointer;
  return { part, whole, least, sourceHash, stored, wayBack };
}

function wayBackFrom(stored: StoredText): string {
  if ('reason' in stored) return `not recoverable: ${stored.reason}`;
  return shortRef(stored.ref) + (stored.masks ? ` (${counted(stored.masks, 'secret')} masked)` : '');
}
