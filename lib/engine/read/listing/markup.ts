// XML and HTML, whose structure is in their tags.
import type { Parser } from 'htmlparser2';
import { textOf } from '../../input/lines.ts';
import { markupParser } from '../../input/markup.ts';
import type { Cells } from './columns.ts';
import type { Entry, OpenEntry } from './entry.ts';

/** Past this depth the rest is read as plain lines, since the parser slows with each open element. */
const MOST_DEPTH = 1000;
/** An element that is nested deeper heads nothing, which bounds the lines that it needs with it. */
const MOST_HEADING_DEPTH = 10;
const MOST_HEADER_LINES = 12;
const BOILERPLATE_TAG = /^(?:script|style|noscript|template|svg|nav|footer|aside|form|button|select|iframe)$/;
const BOILERPLATE_NAME =
  /(?<![\w-])(?:navigation|navbar|nav|sidebar|menu|menu-bar|footer|breadcrumbs?|cookie)(?![\w-])/;
const NAME_TAG = /^\s*<(?:\w+:)?(?:name|id|title|key|artifactId|loc)>/i;
const NAME_ATTRIBUTE = /(?:name|id|title|key)=/i;

interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  /** The line that opened it. */
  readonly entry: OpenEntry;
}

/** Each hears of the elements that are open, the innermost last. */
interface Listener {
  /** A line starts, before any of its tags. */
  onLine?(entry: OpenEntry, open: readonly Element[]): void;
  onOpen(element: Element, open: readonly Element[]): void;
  onText(entry: OpenEntry, text: string, open: readonly Element[]): void;
}

function parse(entries: readonly OpenEntry[], xmlMode: boolean, listener: Listener): void {
  const text = textOf(entries);
  const open: Element[] = [];
  let reached = 0;
  const entryAt = (offset: number): OpenEntry => {
    for (let next = entries[reached]; next && next.start <= offset; next = entries[++reached])
      listener.onLine?.(next, open);
    return entries[reached - 1] as OpenEntry;
  };
  const parser: Parser = markupParser(
    {
      onopentag(name, attributes) {
        const element = { name, attributes, entry: entryAt(parser.startIndex) };
        listener.onOpen(element, open);
        if (open.push(element) > MOST_DEPTH) parser.pause();
        entryAt(parser.endIndex);
      },
      onclosetag(_, isImplied) {
        if (!isImplied) entryAt(parser.startIndex);
        open.pop();
      },
      ontext() {
        const end = parser.endIndex + 1;
        for (let start = parser.startIndex; start < end; ) {
          const entry = entryAt(start);
          const own = text.slice(start, Math.min(end, entry.end)).trim();
          if (own !== '') listener.onText(entry, own, open);
          start = entry.end + 1;
        }
      },
    },
    { xmlMode, decodeEntities: false },
  );
  parser.end(text);
}

/** The tag of an XML document's records: the first of those that are about as frequent as any. */
function findRecordTag(start: string): string | undefined {
  const counts = new Map<string, number>();
  for (const [tag] of start.matchAll(/(?<=<)[A-Za-z][\w:.-]*/g)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return [...counts].find(([, count]) => count >= 3 && count >= most / 6)?.[0];
}

/** An element's attributes and its text are its record's fields. */
export function outlineXml(entries: readonly OpenEntry[], start: string, cells: Cells): void {
  const recordTag = findRecordTag(start);
  parse(entries, true, {
    onLine(entry, open) {
      if (entry.role === 'blank') return;
      const parent: OpenEntry | undefined = open[Math.min(open.length, MOST_HEADING_DEPTH) - 1]?.entry;
      entry.parent = parent;
      // An element that no attribute names is named by a child such as <name>, and a bare record by its first child.
      const isName = NAME_TAG.test(entry.text);
      const owners: (OpenEntry | undefined)[] =
        isName && parent?.parent?.role === 'record' ? [parent, parent.parent] : [parent];
      for (const owner of owners) {
        if (!owner || (isName ? NAME_ATTRIBUTE.test(owner.text) : owner.role !== 'record' || owner.text.includes('=')))
          continue;
        const [name] = owner.names;
        if (!name || (isName && !NAME_TAG.test(name.text))) owner.names = [entry];
      }
    },
    onOpen({ name, attributes, entry }, open) {
      if (name === recordTag && open.at(-1)?.entry !== entry) entry.role = 'record';
      // JUnit's `<failure/>` need not say anything.
      if (/^(?:error|failure|fault)$/i.test(name)) cells.add(name, attributes.message || name, entry);
      for (const [key, value] of Object.entries(attributes)) cells.add(key, value, entry);
    },
    onText(entry, text, open) {
      const element = open.at(-1);
      if (element?.entry === entry) cells.add(element.name, text, entry);
    },
  });
}

/** A page's text stands under its headings. Its elements tell what is boilerplate, and where a row or a term ends. */
export function outlineHtml(entries: readonly OpenEntry[]): void {
  const headings: { readonly entry: Entry; readonly level: number }[] = [];
  const boilerplate = new WeakSet<Element>();
  /** Of each table the last line of its header, which stands under the lines before it. */
  const headers = new WeakMap<Element, Entry>();
  /** Of each table or definition list, the first line of text of the row or the term that we are in. */
  const items = new WeakMap<Element, Entry | undefined>();
  const innermost = (open: readonly Element[], name: RegExp): Element | undefined =>
    open.findLast((element) => name.test(element.name));

  for (const entry of entries) if (entry.role === 'text') entry.role = 'boilerplate';
  parse(entries, false, {
    onOpen(element, open) {
      const { name, attributes, entry } = element;
      const labels = /^(?:div|ul|header)$/.test(name) ? `${attributes.role} ${attributes.class} ${attributes.id}` : '';
      if (boilerplate.has(open.at(-1) as Element) || BOILERPLATE_TAG.test(name) || BOILERPLATE_NAME.test(labels)) {
        boilerplate.add(element);
        return;
      }
      const list = name === 'tr' || name === 'dt' ? innermost(open, /^(?:table|dl)$/) : undefined;
      if (list) items.set(list, undefined);
      const level = name === 'title' ? 1 : Number(/^h([1-6])$/.exec(name)?.[1] ?? 0);
      if (level === 0 || entry.role === 'heading') return;
      while ((headings.at(-1)?.level ?? 0) >= level) headings.pop();
      Object.assign(entry, { role: 'heading', parent: headings.at(-1)?.entry });
      headings.push({ entry, level });
    },
    onText(entry, _, open) {
      if (entry.role !== 'boilerplate' || boilerplate.has(open.at(-1) as Element)) return;
      const [table, list] = [innermost(open, /^table$/), innermost(open, /^(?:table|dl)$/)];
      entry.role = 'text';
      entry.parent = (table && headers.get(table)) ?? headings.at(-1)?.entry;
      // A `<th>` further down heads only its own row.
      const isHeader = table && innermost(open, /^t[dh]$/)?.name === 'th' && !entry.text.includes('<td');
      if (isHeader && entry.index - table.entry.index <= MOST_HEADER_LINES) headers.set(table, entry);
      else if (list && items.has(list)) {
        const first = items.get(list);
        if (first) entry.parent = first;
        else items.set(list, Object.assign(entry, { opensItem: true }));
      }
    },
  });
}
