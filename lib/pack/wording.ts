// Every line and block of a summary. Each ends in a newline, so that lengths add up to what is printed.
import { counted } from '../base/text.ts';
import { type CheckedResult, type CheckedSection, verdictOf } from './document.ts';
import { codeSpan, escapeLabel, escapeText, fenced } from './escape.ts';
import type { SummaryFormat } from './types.ts';

/** Sections that are counted and not shown. */
export interface SectionTally {
  readonly sections: number;
  readonly chars: number;
}

/** What a format puts around the same words. */
interface Markup {
  readonly verdict: string;
  readonly result: string;
  readonly section: string;
  /** Before a line that belongs to no result. */
  readonly closing: string;
  /** Keeps a line of someone else's text from being read as markup. */
  quote(text: string): string;
}

const MARKUPS: Readonly<Record<SummaryFormat, Markup>> = {
  text: { verdict: '', result: '', section: '  ', closing: '', quote: (text) => text },
  markdown: { verdict: '## ', result: '### ', section: '- ', closing: '\n', quote: codeSpan },
};

export class SummaryWording {
  readonly #markup: Markup;

  constructor(format: SummaryFormat) {
    this.#markup = MARKUPS[format];
  }

  verdictLine(results: readonly CheckedResult[]): string {
    const verdict = verdictOf(results);
    const count = results.filter(({ status }) => status === verdict).length;
    const words = results.length === 0 ? 'no results' : `${verdict}: ${count} of ${results.length} results`;
    return `${this.#markup.verdict}${words}\n`;
  }

  resultLine({ id, tool, status }: CheckedResult): string {
    return `${this.#markup.result}${this.#label(id)} ${this.#label(tool)}: ${status}\n`;
  }

  wholeBlock(part: CheckedSection, text: string): string {
    const shown = escapeText(text);
    const body = text.includes('\n') ? `\n${fenced(shown)}` : ` ${this.#markup.quote(shown)}\n`;
    return this.#markup.section + this.#title(part) + body;
  }

  /** `wayBack` is a hash, a ref, or why there is none. */
  pointerLine(part: CheckedSection, wayBack: string | undefined): string {
    return `${this.#markup.section}omitted ${this.#description(part, wayBack)}\n`;
  }

  excerptBlock(part: CheckedSection, wayBack: string | undefined, notes: readonly string[], excerpt: string): string {
    const title = [this.#description(part, wayBack), ...notes].join(', ');
    return `${this.#markup.section}excerpt of ${title}\n${fenced(escapeText(excerpt))}`;
  }

  tallyLine({ sections, chars }: SectionTally, isOfOneResult: boolean): string {
    if (sections === 0) return '';
    const start = isOfOneResult ? this.#markup.section : this.#markup.closing;
    return `${start}omitted ${counted(sections, 'section')}: ${chars} chars, see --json\n`;
  }

  foldedResultsLine(results: number): string {
    return results === 0 ? '' : `${this.#markup.closing}${counted(results, 'succeeded result')} not listed\n`;
  }

  #label(label: string): string {
    return this.#markup.quote(escapeLabel(label));
  }

  #title({ section }: CheckedSection): string {
    return `${section.kind} ${this.#label(section.name)}:`;
  }

  #description(part: CheckedSection, wayBack: string | undefined): string {
    const { text } = part.section;
    const ways = [wayBack, part.pointer].flatMap((way) => (way ? this.#markup.quote(way) : []));
    return `${this.#title(part)} ${[text === undefined ? 'no text' : `${text.length} chars`, ...ways].join(', ')}`;
  }
}
