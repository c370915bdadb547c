import { type Recovery, shortRef } from '../base/ref.ts';
import { counted } from '../base/text.ts';
import { type CheckedResult, type CheckedSection, verdictOf } from './document.ts';
import { escapeLabel, escapeText, fenced } from './escape.ts';
import type { EvidenceMode } from './types.ts';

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
  return { result, line: resultLine(result), pieces, requiredChars, optionalChars, optional };
}

function pieceOf(part: CheckedSection, { budgetChars, evidence, storedAs, hash }: PieceRules): SectionPiece {
  const { text, kind } = part.section;
  if (text === undefined || part.isRequired) {
    const { sourceHash } = part;
    const whole = text === undefined ? undefined : wholeBlock(part, text);
    const least = whole ?? pointerLine(part, sourceHash);
    return { part, whole, least, sourceHash, stored: undefined, wayBack: sourceHash };
  }

  const sourceHash = part.sourceHash ?? hash(text);
  const stored = storedAs?.(part);
  const wayBack = stored ? wayBackFrom(stored) : (part.sourceHash ?? shortRef(sourceHash));
  const pointer = pointerLine(part, wayBack);
  const isBarred = evidence === 'pointer' && kind === 'evidence';
  const whole = isBarred || text.length > Math.max(budgetChars, pointer.length) ? undefined : wholeBlock(part, text);
  const least = whole !== undefined && whole.length <= pointer.length ? whole : pointer;
  return { part, whole, least, sourceHash, stored, wayBack };
}

function wayBackFrom(stored: StoredText): string {
  if ('reason' in stored) return `not recoverable: ${stored.reason}`;
  return shortRef(stored.ref) + (stored.masks ? ` (${counted(stored.masks, 'secret')} masked)` : '');
}

// The wording of a summary. Everything here ends in a newline, so that lengths add up to what is printed.

/** Sections that are counted and not shown. */
export interface SectionTally {
  readonly sections: number;
  readonly chars: number;
}

export function verdictLine(results: readonly CheckedResult[]): string {
  if (results.length === 0) return 'no results\n';
  const verdict = verdictOf(results);
  return `${verdict}: ${results.filter((result) => result.status === verdict).length} of ${results.length} results\n`;
}

export function resultLine({ id, tool, status }: CheckedResult): string {
  return `${escapeLabel(id)} ${escapeLabel(tool)}: ${status}\n`;
}

const titleOf = ({ section }: CheckedSection): string => `${section.kind} ${escapeLabel(section.name)}:`;

function wholeBlock(part: CheckedSection, text: string): string {
  const shown = escapeText(text);
  return text.includes('\n') ? `  ${titleOf(part)}\n${fenced(shown)}` : `  ${titleOf(part)} ${shown}\n`;
}

/** `wayBack` is a hash, a ref, or why there is none. */
function pointerLine(part: CheckedSection, wayBack: string | undefined): string {
  return `  omitted ${description(part, wayBack)}\n`;
}

export function excerptBlock(part: CheckedSection, wayBack: string | undefined, excerpt: string): string {
  return `  excerpt of ${description(part, wayBack)}\n${fenced(escapeText(excerpt))}`;
}

function description(part: CheckedSection, wayBack: string | undefined): string {
  const { text } = part.section;
  const size = text === undefined ? 'no text' : `${text.length} chars`;
  return `${titleOf(part)} ${size}${wayBack ? `, ${wayBack}` : ''}${part.pointer ? `, ${part.pointer}` : ''}`;
}

/** Indented, it counts the sections of one result; otherwise those of any. */
export function tallyLine({ sections, chars }: SectionTally, isIndented: boolean): string {
  if (sections === 0) return '';
  return `${isIndented ? '  ' : ''}omitted ${counted(sections, 'section')}: ${chars} chars, see --json\n`;
}

export function foldedResultsLine(results: number): string {
  return results === 0 ? '' : `${counted(results, 'succeeded result')} not listed\n`;
}
