// The wording of a summary. Everything here ends in a newline, so that lengths add up to what is printed.
import { counted } from '../base/text.ts';
import { escapeLabel, escapeText, fenced } from './escape.ts';
import { type Call, type Part, verdictOf } from './outline.ts';

/** Sections that are counted and not shown. */
export interface Tally {
  readonly sections: number;
  readonly chars: number;
}

export function verdictLine(calls: readonly Call[]): string {
  if (calls.length === 0) return 'no results\n';
  const verdict = verdictOf(calls);
  return `${verdict}: ${calls.filter((call) => call.status === verdict).length} of ${calls.length} results\n`;
}

export function resultLine({ id, tool, status }: Call): string {
  return `${escapeLabel(id)} ${escapeLabel(tool)}: ${status}\n`;
}

const titleOf = ({ section }: Part): string => `${section.kind} ${escapeLabel(section.name)}:`;

export function wholeBlock(part: Part, text: string): string {
  const shown = escapeText(text);
  return text.includes('\n') ? `  ${titleOf(part)}\n${fenced(shown)}` : `  ${titleOf(part)} ${shown}\n`;
}

/** `wayBack` is a hash, a ref, or why there is none. */
export function pointerLine(part: Part, wayBack: string | undefined): string {
  return `  omitted ${description(part, wayBack)}\n`;
}

export function excerptBlock(part: Part, wayBack: string | undefined, excerpt: string): string {
  return `  excerpt of ${description(part, wayBack)}\n${fenced(escapeText(excerpt))}`;
}

function description(part: Part, wayBack: string | undefined): string {
  const { text } = part.section;
  const size = text === undefined ? 'no text' : `${text.length} chars`;
  return `${titleOf(part)} ${size}${wayBack ? `, ${wayBack}` : ''}${part.pointer ? `, ${part.pointer}` : ''}`;
}

/** Indented, it counts the sections of one result; otherwise those of any. */
export function tallyLine({ sections, chars }: Tally, isIndented: boolean): string {
  if (sections === 0) return '';
  return `${isIndented ? '  ' : ''}omitted ${counted(sections, 'section')}: ${chars} chars, see --json\n`;
}

export function foldedResultsLine(results: number): string {
  return results === 0 ? '' : `${counted(results, 'succeeded result')} not listed\n`;
}
