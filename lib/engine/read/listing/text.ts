// The outline of text whose structure is in its indentation, its headings and its repeating records.
import { groupBy } from '../../../base/lists.ts';
import { FENCE, MARKDOWN_HEADING } from '../../classify/shape.ts';
import { BLANK } from '../../signals/vocabulary.ts';
import type { OpenEntry } from './entry.ts';

/** A line that is nested deeper heads nothing, which bounds the lines that it needs with it. */
const MAX_DEPTH = 10;
/** Headings nest as if they were indented by their level less this, so that all text stands under them. */
const HEADING_INDENT = -10;
const NAME_FIELD = /^\s*(?:- )?"?(?:name|id|title|key)"?(?::|\s+[=|:])\s+\S/i;
const TREE_BRANCH = /[│├└]|[|`]--|^\s*\|$/;
/** Of a section of a help page or a manual. */
const TITLE = /^(?:[A-Za-z[].{0,80}:|[A-Z][A-Z ]{2,40})$/;
const LEADS = '\t\xa0│├└─┬|`+\\~';
const ITEM = /^\s*- /;
const COMMENT = /^\s*#/;
const RULE = /^(?:-{3,}|={3,})\s*$/;

/** The width of what leads a line: space, the branches of a tree, and a plan's `+` or `~`. */
export function indentOf(text: string): number {
  // Maven puts its level before each line of a tree.
  if (text.startsWith('[INFO] ')) return indentOf(text.slice('[INFO] '.length));
  let spaces = 0;
  while (text[spaces] === ' ') spaces += 1;
  if (!LEADS.includes(text.charAt(spaces))) return spaces;
  const lead = /^(?:[\s│├└─┬]|[|`+\\]-[- ]|\| {2}|[+~] (?=\S))*/.exec(text.slice(0, 120))?.[0] ?? '';
  return lead.replaceAll('\t', '        ').length;
}

/** What the lines that start records have in common, or else the lines so far below those. */
export interface Opening {
  readonly word: string;
  readonly linesAbove: number;
}

/** A line's indentation and first word, without numbers. The first lines of records share it. */
function openingOf(text: string): string {
  return (/^\s*(?:- )?\S{0,40}/.exec(text)?.[0] ?? '').replace(/\d+/g, '');
}

/**
 * The opening of the lines that start records, if there is one. It comes again and again, each time with the same
 * opening a line or two below. Of several, it is a title between blank lines, else the least indented, then one that starts the text or paragraphs, then the first.
 */
export function findRecordOpening(firstLines: readonly string[]): Opening | undefined {
  const openings = firstLines.map(openingOf);
  const places = groupBy(openings.keys(), (at) => openings[at] as string);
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
  const first = openings.findIndex((opening) => !isBlank(opening));
  const rankOf = ([opening, starts]: [string, number[]]): number => {
    const isBlankAt = (distance: number): boolean =>
      holdsForMost(starts, (start) => isBlank(openings[start + distance]));
    const isTitle = starts[0] === first && isBlankAt(-1) && isBlankAt(1);
    return isTitle ? -1 : opening.search(/\S/) + (starts[0] === 0 || isBlankAt(-1) ? 0 : 0.5);
  };
  const [word, starts = []] = found.sort((a, b) => rankOf(a) - rankOf(b))[0] ?? [];
  // The first line of a record may be a name, and so unlike that of any other.
  const startsParagraphs = (linesAbove: number): boolean =>
    holdsForMost(starts, (start) => isBlank(openings[start - linesAbove - 1]));
  return word === undefined ? undefined : { word, linesAbove: [0, 1, 2].find(startsParagraphs) ?? 0 };
}

/** The lines that later ones may stand under, the innermost last. */
type OpenLines = { readonly entry: OpenEntry; readonly indent: number }[];

/** Puts a line under the nearest that is indented less. */
function nest(open: OpenLines, entry: OpenEntry, indent: number): void {
  while ((open.at(-1)?.indent ?? -Infinity) >= indent) open.pop();
  entry.parent = open.at(-1)?.entry;
  if (open.length < MAX_DEPTH) open.push({ entry, indent });
}

/** Records and indented text: YAML, `kubectl describe`, `git log`, a plan, a tree. */
export function outlineRecords(entries: readonly OpenEntry[], opening: Opening | undefined): void {
  const open: OpenLines = [];
  // Most lines are indented further than that, and are spared a closer look.
  const spaces = opening?.word.search(/\S/) ?? 0;
  const opensRecord = ({ index }: OpenEntry, { word, linesAbove }: Opening): boolean => {
    const text = entries[index + linesAbove]?.text ?? '';
    return (
      text[spaces] !== ' ' && openingOf(text) === word && (linesAbove === 0 || entries[index - 1]?.role !== 'text')
    );
  };
  for (const entry of entries) {
    if (entry.role === 'blank') continue;
    const { text } = entry;
    const previous = entries[entry.index - 1];
    // YAML may put a list's dash straight under its key.
    let indent = indentOf(text) + (ITEM.test(text) ? 1 : 0);
    const followsComment = previous?.role === 'record' && COMMENT.test(previous.text);
    if (opening && opensRecord(entry, opening) && !(followsComment && COMMENT.test(text))) {
      entry.role = 'record';
      const sibling = open.findIndex((line) => line.entry.role === 'record');
      if (sibling >= 0) open.length = sibling;
      // Half a step less, so that the fields beside it stand under it. A title may be indented further than those.
      const next = entries.slice(entry.index + 1, entry.index + 3).find(({ role }) => role !== 'blank');
      nest(open, entry, Math.min(indent, previous?.role === 'blank' && next ? indentOf(next.text) : indent) - 0.5);
      continue;
    }
    // A comment that opens a record is about the next line, however that is indented.
    if (followsComment) indent = Math.max(indent, indentOf(previous.text));
    // A commit's message is indented, but belongs to the commit and not to its date.
    const startsParagraph = previous?.role === 'blank';
    const above = open.at(-1)?.entry;
    if (startsParagraph && above?.role === 'text' && /^\S[^:]{0,40}:\s+[^\s|>]/.test(above.text)) open.pop();
    nest(open, entry, indent);
    const owner = ownerOfName(entry, startsParagraph && indent > 0);
    const isUnnamed =
      owner && !NAME_FIELD.test(owner.text) && owner.names.every((name) => name.text.startsWith('kind:'));
    if (isUnnamed && owner.names.length < 2) owner.names = [...owner.names, entry];
  }
  // A line such as `[[package]]` or `- row:` only says that a record starts.
  for (const entry of opening ? entries : []) {
    const next = entries[entry.index + 1];
    if (entry.role === 'record' && entry.names.length === 0 && next?.parent === entry && /[:\]+-]\s*$/.test(entry.text))
      entry.names = [next];
  }
}

/** A record is named by a comment at its top, a field such as `name`, or else its first line of free text. */
function ownerOfName({ parent, text, number }: OpenEntry, isFreeText: boolean): OpenEntry | undefined {
  if (!parent) return undefined;
  if (NAME_FIELD.test(text)) {
    if (parent.role === 'record' || (ITEM.test(parent.text) && !ITEM.test(text))) return parent;
    const isMetadata = parent.parent?.role === 'record' && /^\s*\w+:\s*$/.test(parent.text) && !ITEM.test(text);
    return isMetadata ? parent.parent : undefined;
  }
  if (parent.role !== 'record') return undefined;
  const isComment = text.startsWith('#') && number === parent.number + 1 && RULE.test(parent.text);
  return isFreeText || isComment || text.startsWith('kind:') ? parent : undefined;
}

/** Markdown, manuals and help pages. */
export function outlineDocument(entries: readonly OpenEntry[], isHelp: boolean): void {
  const open: OpenLines = [];
  const openSection = (heading: OpenEntry, level: number): void => {
    heading.role = 'heading';
    nest(open, heading, HEADING_INDENT + level);
  };
  let isInFence = false;
  let tableHeader: OpenEntry | undefined;
  for (const entry of entries) {
    const { text } = entry;
    const previous = entries[entry.index - 1];
    if (!text.startsWith('|')) tableHeader = undefined;
    if (entry.role === 'blank') continue;
    const isFence = FENCE.test(text);
    if (isFence) isInFence = !isInFence;
    const level = isInFence ? undefined : MARKDOWN_HEADING.exec(text)?.[1]?.length;
    if (level !== undefined) openSection(entry, level);
    else if (isHelp && previous?.role === 'blank' && TITLE.test(text)) openSection(entry, 1);
    else if (tableHeader) entry.parent = tableHeader;
    else {
      if (!isInFence && previous?.role === 'text' && isUnderline(text, previous.text))
        openSection(previous, text.startsWith('=') ? 1 : 2);
      // Quoted code is one block, whatever its indentation.
      nest(open, entry, isInFence || isFence ? 0 : indentOf(text));
      if (text.startsWith('|')) tableHeader = entry;
    }
  }
}

const isUnderline = (text: string, title: string): boolean =>
  /^([-=~])\1{2,}$/.test(text) && Math.abs(text.length - title.length) <= 3;

/** Every row stands under the first, which is the header if there is one. A header that comes again starts a table of its own. */
export function outlineTable(entries: readonly OpenEntry[], separator: RegExp): void {
  const wordsOf = ({ text }: OpenEntry): string => text.slice(0, 600).replace(/\s+/g, '');
  let [first, header, above]: (OpenEntry | undefined)[] = [];
  for (const entry of entries) {
    const text = entry.text.slice(0, 600).trim();
    if (BLANK.test(text)) continue;
    if (text.split(separator, 3).length >= 3) {
      first ??= entry;
      const isHeader =
        entry === first ||
        ((above?.role === 'text' || entries[entry.index - 1]?.role === 'blank') && wordsOf(entry) === wordsOf(first));
      // The line over each of several tables says what it is of.
      if (isHeader && entry !== first) for (const own of [first, entry]) headBy(own, entries);
      if (isHeader) header = entry;
      else entry.parent = header;
      entry.role = isHeader ? 'header' : 'row';
    }
    above = entry;
  }
}

function headBy(header: OpenEntry, entries: readonly OpenEntry[]): void {
  const heading = entries.slice(Math.max(0, header.index - 3), header.index).findLast(({ text }) => !BLANK.test(text));
  if (heading && heading.role !== 'row') header.parent = Object.assign(heading, { role: 'heading' });
}
