// The wording of a summary. Everything here ends in a newline, so that lengths add up to what is printed.
import { counted } from '../base/text.ts';
import { escapeLabel, escapeText, fenced } from './escape.ts';
import { type CheckedResult, type CheckedSection, verdictOf } from './outline.ts';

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

export function wholeBlock(part: CheckedSection, text: string): string {
  const shown = escapeText(text);
  return text.includes('\n') ? `  ${titleOf(part)}\n${fenced(shown)}` : `  ${titleOf(part)} ${shown}\n`;
}

/** `wayBack` is a hash, a ref, or why there is none. */
export function pointerLine(part: CheckedSection, wayBack: string | undefined): string {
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
