// The outline of text whose structure is in its indentation, its headings and its repeating records.
import type { Entry, Outliner } from './entry.ts';
import { FENCE, MARKDOWN_HEADING } from './shape.ts';

/** A line that is nested deeper heads nothing, which bounds the lines that it needs with it. */
const MAX_DEPTH = 10;
/** Headings nest as if they were indented by their level less this, so that all text stands under them. */
const HEADING_INDENT = -10;
const NAME_FIELD = /^\s*(?:- )?"?(?:name|id|title|key)"?:\s+\S/i;
const TREE_BRANCH = /[│├└]|[|`]--|^\s*\|$/;
/** Of a section of a help page or a manual. */
const TITLE = /^(?:[A-Za-z[].{0,80}:|[A-Z][A-Z ]{2,40})$/;
const COMMENT = /^\s*#/;
const RULE = /^(?:-{3,}|={3,})\s*$/;

/** The width of what leads a line: space, the branches of a tree, and a plan's `+` or `~`. */
function indentOf(text: string): number {
  const lead = /^(?:[\s│├└─┬]|[|`+\\]-[- ]|\| {2}|[+~] (?=\S))*/.exec(text.slice(0, 120))?.[0] ?? '';
  return lead.replaceAll('\t', '        ').length;
}

/** A line's indentation and first word, without numbers. The first lines of records share it. */
function openingOf(text: string): string {
  return (/^\s*\S{0,40}/.exec(text)?.[0] ?? '').replace(/\d+/g, '');
}

/**
 * The opening of the lines that start records, if there is one. It comes again and again, each time with the same
 * opening a line or two below. Of several, it is the least indented, then one that starts paragraphs, then the first.
 */
export function findRecordOpening(firstLines: readonly string[]): string | undefined {
  const openings = firstLines.map(openingOf);
  const places = new Map<string, number[]>();
  openings.forEach((opening, at) => {
    if (!places.has(opening)) places.set(opening, []);
    places.get(opening)?.push(at);
  });
  const isBlank = (opening = ''): boolean => opening.trim() === '';
  const holdsForMost = (starts: readonly number[], test: (start: number) => boolean): boolean =>
    starts.filter(test).length >= 0.7 * starts.length;
  const below = (start: number): string[] => openings.slice(start + 1, start + 4).filter((next) => !isBlank(next));

  const found = [...places].filter(([opening, starts]) => {
    const span = (starts.at(-1) as number) - (starts[0] as number);
    if (
      isBlank(opening) ||
      TREE_BRANCH.test(opening) ||
      span < 0.3 * openings.length ||
      span < 1.9 * (starts.length - 1)
    )
      return false;
    const isUsuallyBelow = (next: string): boolean =>
      next !== opening && holdsForMost(starts, (start) => below(start).includes(next));
    return RULE.test(opening) || starts.slice(0, 3).flatMap(below).some(isUsuallyBelow);
  });
  const rankOf = ([opening, starts]: [string, number[]]): number =>
    opening.search(/\S/) + (holdsForMost(starts, (start) => isBlank(openings[start - 1])) ? 0 : 0.5);
  return found.sort((a, b) => rankOf(a) - rankOf(b))[0]?.[0];
}

/** The lines that later ones may stand under, the innermost last. */
class OpenLines {
  readonly #open: { readonly entry: Entry; readonly indent: number }[] = [];

  get innermost(): Entry | undefined {
    return this.#open.at(-1)?.entry;
  }

  /** Puts a line under the nearest that is indented less. */
  nest(entry: Entry, indent: number): void {
    while ((this.#open.at(-1)?.indent ?? -Infinity) >= indent) this.#open.pop();
    entry.parent = this.innermost;
    if (this.#open.length < MAX_DEPTH) this.#open.push({ entry, indent });
  }

  closeInnermost(): void {
    this.#open.pop();
  }
}

/** Records and indented text: YAML, `kubectl describe`, `git log`, a plan, a tree. */
export class RecordOutliner implements Outliner {
  readonly #opening: string | undefined;
  readonly #open = new OpenLines();
  #previous: Entry | undefined;

  constructor(opening: string | undefined) {
    this.#opening = opening;
  }

  place(entry: Entry): void {
    const previous = this.#previous;
    this.#previous = entry;
    if (entry.role === 'blank') return;
    const { text } = entry;
    // YAML may put a list's dash straight under its key.
    let indent = indentOf(text) + (/^\s*- /.test(text) ? 1 : 0);
    const continuesComment = previous?.role === 'record' && COMMENT.test(previous.text) && COMMENT.test(text);
    if (this.#opening !== undefined && openingOf(text) === this.#opening && !continuesComment) {
      entry.role = 'record';
      // Half a step less, so that the fields beside it stand under it.
      this.#open.nest(entry, indent - 0.5);
      return;
    }
    // A comment that opens a record is about the next line, however that is indented.
    if (previous?.role === 'record' && COMMENT.test(previous.text)) indent = Math.max(indent, indentOf(previous.text));
    // A commit's message is indented, but belongs to the commit and not to its date.
    const startsParagraph = previous?.role === 'blank';
    const above = this.#open.innermost;
    if (startsParagraph && above?.role === 'text' && /^\S[^:]{0,40}:\s+[^\s|>]/.test(above.text))
      this.#open.closeInnermost();
    this.#open.nest(entry, indent);
    this.#offerAsName(entry, startsParagraph && indent > 0);
  }

  /** A record is named by a comment at its top, a field such as `name`, or else its first line of free text. */
  #offerAsName(entry: Entry, isFreeText: boolean): void {
    const { parent, text } = entry;
    if (!parent) return;
    const isUnnamed = (owner: Entry): boolean =>
      !NAME_FIELD.test(owner.text) && owner.names.every((name) => name.text.startsWith('kind:'));
    let owner: Entry | undefined;
    if (NAME_FIELD.test(text)) {
      const isItem = /^\s*- /.test(parent.text) && !/^\s*- /.test(text);
      const isMetadata = parent.parent?.role === 'record' && /^\s*\w+:\s*$/.test(parent.text) && !/^\s*- /.test(text);
      owner = isItem || parent.role === 'record' ? parent : isMetadata ? parent.parent : undefined;
    } else if (parent.role === 'record') {
      const isComment = RULE.test(parent.text) && entry.number === parent.number + 1 && text.startsWith('#');
      if (isFreeText || isComment || text.startsWith('kind:')) owner = parent;
    }
    if (owner && owner.names.length < 2 && isUnnamed(owner)) owner.names = [...owner.names, entry];
  }
}

/** Markdown, manuals and help pages. */
export class DocumentOutliner implements Outliner {
  readonly #open = new OpenLines();
  readonly #isHelp: boolean;
  #isInFence = false;
  #previous: Entry | undefined;
  #tableHeader: Entry | undefined;

  constructor(isHelp: boolean) {
    this.#isHelp = isHelp;
  }

  place(entry: Entry): void {
    const previous = this.#previous;
    this.#previous = entry;
    const { text } = entry;
    if (!text.startsWith('|')) this.#tableHeader = undefined;
    if (entry.role === 'blank') return;

    const isFence = FENCE.test(text);
    if (isFence) this.#isInFence = !this.#isInFence;
    const level = this.#isInFence ? undefined : MARKDOWN_HEADING.exec(text)?.[1]?.length;
    if (level !== undefined) this.#openSection(entry, level);
    else if (this.#isHelp && previous?.role === 'blank' && TITLE.test(text)) this.#openSection(entry, 1);
    else if (this.#tableHeader) entry.parent = this.#tableHeader;
    else {
      const isUnderlined = !this.#isInFence && previous?.role === 'text' && isUnderline(text, previous.text);
      if (isUnderlined) this.#openSection(previous, text.startsWith('=') ? 1 : 2);
      // Quoted code is one block, whatever its indentation.
      this.#open.nest(entry, this.#isInFence || isFence ? 0 : indentOf(text));
      if (text.startsWith('|')) this.#tableHeader = entry;
    }
  }

  #openSection(heading: Entry, level: number): void {
    heading.role = 'heading';
    this.#open.nest(heading, HEADING_INDENT + level);
  }
}

const isUnderline = (text: string, title: string): boolean =>
  /^([-=~])\1{2,}$/.test(text) && Math.abs(text.length - title.length) <= 3;

/** Every row stands under the first, which is the header if the table has one. */
export class TableOutliner implements Outliner {
  readonly #separator: RegExp;
  #header: Entry | undefined;

  constructor(separator: RegExp) {
    this.#separator = separator;
  }

  place(entry: Entry): void {
    if (entry.role === 'blank' || entry.template.kind === 'blank') return;
    if (entry.text.slice(0, 600).trim().split(this.#separator, 3).length < 3) return;
    entry.parent = this.#header;
    entry.role = this.#header ? 'row' : 'header';
    this.#header ??= entry;
  }
}
