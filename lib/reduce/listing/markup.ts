// XML and HTML. Their structure is in their tags, and a whole document is often one line.
import type { Entry, Outliner } from './entry.ts';

const MAX_DEPTH = 200;
/** An element that is nested deeper heads nothing, which bounds the lines that it needs with it. */
const MAX_HEADING_DEPTH = 10;
const MAX_HEADER_LINES = 12;
const TOKEN = /<!\[CDATA\[|\]\]>|<!--|-->|<\/?[A-Za-z][\w:.-]*|\/?>/g;
const END_OF_RAW_TEXT: Readonly<Record<string, string>> = {
  '<![cdata[': ']]>',
  '<!--': '-->',
  '<script': '</script',
  '<style': '</style',
};
const VOID_IN_HTML = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const BOILERPLATE_TAG = /^(?:script|style|noscript|template|svg|nav|footer|aside|form|button|select|iframe)$/;
const BOILERPLATE_ATTRIBUTE =
  /\b(?:role|class|id)="[^"]{0,60}?(?<![\w-])(?:navigation|navbar|nav|sidebar|menu|menu-bar|footer|breadcrumbs?|cookie)(?![\w-])/;
const ITEM_START = /<(?:tr|dt)[\s>]/i;
const NAME_TAG = /^\s*<(?:\w+:)?(?:name|id|title|key|artifactId|loc)>/i;

interface Element {
  readonly name: string;
  /** The line that opened it. */
  readonly entry: Entry;
  readonly isBoilerplate: boolean;
}

/** Follows which elements are open. It forgives what a parser would refuse: a cut-off document, a missing end tag. */
class OpenElements {
  readonly elements: Element[] = [];
  readonly #isHtml: boolean;
  /** The token that ends the comment, script or CDATA that we are in. */
  #rawUntil: string | undefined;
  #isInStartTag = false;

  constructor(isHtml: boolean) {
    this.#isHtml = isHtml;
  }

  get isInComment(): boolean {
    return this.#rawUntil === '-->';
  }

  /** Reads a line's tags, and returns the first element that it opens. */
  read(entry: Entry): Element | undefined {
    let first: Element | undefined;
    for (const found of entry.text.matchAll(TOKEN)) {
      const token = found[0].toLowerCase();
      if (this.#rawUntil !== undefined && token !== this.#rawUntil) continue;
      this.#rawUntil = this.#isHtml || token[1] === '!' ? END_OF_RAW_TEXT[token] : undefined;
      if (token === '/>' && this.#isInStartTag) this.elements.pop();
      this.#isInStartTag = false;
      if (token.startsWith('</')) this.#close(token.slice(2));
      else if (/^<[a-z]/.test(token)) {
        const opened = this.#open(token.slice(1), entry, found.index);
        first ??= opened;
      }
    }
    return first;
  }

  #open(name: string, entry: Entry, at: number): Element | undefined {
    if ((this.#isHtml && VOID_IN_HTML.test(name)) || this.elements.length >= MAX_DEPTH) return undefined;
    const tag = this.#isHtml ? entry.text.slice(at, entry.text.indexOf('>', at) + 1) : '';
    const isBoilerplate =
      this.elements.at(-1)?.isBoilerplate === true ||
      (this.#isHtml &&
        (BOILERPLATE_TAG.test(name) || (/^(?:div|ul|header)$/.test(name) && BOILERPLATE_ATTRIBUTE.test(tag))));
    const element = { name, entry, isBoilerplate };
    this.elements.push(element);
    this.#isInStartTag = true;
    return element;
  }

  #close(name: string): void {
    const at = this.elements.findLastIndex((element) => element.name === name);
    if (at >= 0) this.elements.length = at;
  }
}

/** The tag of an XML document's records: the first of those that are about as frequent as any. */
export function findRecordTag(start: string): string | undefined {
  const counts = new Map<string, number>();
  for (const [tag] of start.toLowerCase().matchAll(/(?<=<)[a-z][\w:.-]*/g)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return [...counts].find(([, count]) => count >= 3 && count >= most / 6)?.[0];
}

export class XmlOutliner implements Outliner {
  readonly #recordTag: string | undefined;
  readonly #open = new OpenElements(false);

  constructor(recordTag: string | undefined) {
    this.#recordTag = recordTag;
  }

  place(entry: Entry): void {
    if (entry.role === 'blank') return;
    const { elements } = this.#open;
    const parent = elements[Math.min(elements.length, MAX_HEADING_DEPTH) - 1]?.entry;
    entry.parent = parent;
    const opened = this.#open.read(entry);
    if (opened && opened.name === this.#recordTag) entry.role = 'record';
    // An element with no attributes is named by a child such as <name>, and a record in any case by its first child.
    const isName = NAME_TAG.test(entry.text);
    for (const owner of isName && parent?.parent?.role === 'record' ? [parent, parent.parent] : [parent]) {
      if (!owner || owner.text.includes('=') || (!isName && owner.role !== 'record')) continue;
      const [name] = owner.names;
      if (!name || (isName && !NAME_TAG.test(name.text))) owner.names = [entry];
    }
  }
}

/** A page's text stands under its headings. Its elements only tell what is boilerplate. */
export class HtmlOutliner implements Outliner {
  readonly #open = new OpenElements(true);
  readonly #headings: { readonly entry: Entry; readonly level: number }[] = [];
  /** The part before stopped inside a tag. */
  #isInTag = false;
  /** The last line of the open table's header, which stands under the lines before it. */
  #tableHeader: Entry | undefined;
  /** The table row or the term of a definition list that we are in, and its first line of text. */
  #item: { readonly within: Element; first?: Entry } | undefined;

  place(entry: Entry): void {
    if (entry.role === 'blank') return;
    const { text } = entry;
    const wasInBoilerplate = this.#open.isInComment || this.#open.elements.at(-1)?.isBoilerplate;
    if (!this.#open.elements.some(({ name }) => name === 'table')) this.#tableHeader = undefined;
    const opened = this.#open.read(entry);
    this.#followItem(text);
    const tagged = this.#isInTag ? `<${text}` : text;
    this.#isInTag = !wasInBoilerplate && /<[^<>]*$/.test(tagged);
    const level = Number(/<h([1-6])[\s>]/i.exec(text)?.[1] ?? (/<title>/i.test(text) ? 1 : 0));
    const hasText = level > 0 || tagged.replace(/<[^<>]*(?:>|$)/g, '').trim() !== '';
    if (wasInBoilerplate || (opened?.isBoilerplate && text.trimStart().startsWith(`<${opened.name}`)) || !hasText) {
      entry.role = 'boilerplate';
      return;
    }
    while (level > 0 && (this.#headings.at(-1)?.level ?? 0) >= level) this.#headings.pop();
    if (level === 0) {
      entry.parent = this.#tableHeader ?? this.#headings.at(-1)?.entry;
      if (/<th[\s>]/.test(text) && !text.includes('<td') && this.#isInHeader(entry)) this.#tableHeader = entry;
      else if (this.#item?.first) entry.parent = this.#item.first;
      else if (this.#item) {
        this.#item.first = entry;
        entry.opensItem = true;
      }
      return;
    }
    this.#item = undefined;
    entry.parent = this.#headings.at(-1)?.entry;
    entry.role = 'heading';
    this.#headings.push({ entry, level });
  }

  /** An item lasts until the next one starts, or its table or list ends. */
  #followItem(text: string): void {
    const { elements } = this.#open;
    const within = ITEM_START.test(text)
      ? elements.findLast(({ name }) => name === 'table' || name === 'dl')
      : undefined;
    if (within) this.#item = { within };
    else if (this.#item && !elements.includes(this.#item.within)) this.#item = undefined;
  }

  /** A `<th>` further down heads only its own row. */
  #isInHeader({ index }: Entry): boolean {
    const table = this.#open.elements.findLast(({ name }) => name === 'table')?.entry;
    return table !== undefined && index - table.index <= MAX_HEADER_LINES;
  }
}
