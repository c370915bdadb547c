// A reply as keys and values, whatever it is written in: JSON, a Python dict, XML, YAML, headers or a form.
import type { Span } from '../../base/text.ts';
import type { Line } from '../input/lines.ts';
import { markupParser } from '../input/markup.ts';
import { type Scan, SEQUENCE } from '../read/json/layout.ts';
import { keyOf } from '../read/json/scan.ts';
import { tokensOfLiteral } from '../read/listing/literal.ts';
import { indentOf } from '../read/listing/text.ts';
import { FIELD, isField } from '../signals/rows.ts';

/** Its span includes its key. */
export interface Member extends Span {
  /** Empty for an item of a list. */
  readonly key: string;
  /** Without quotes. Empty for a container. */
  value: string;
  /** What stands for it: its key and value as they are written. */
  written: string;
  readonly members: Member[];
  /** Of a list: how many items it has, of which `members` may hold only the first. */
  count: number;
}

export const MOST = { keys: 150, depth: 32 };
const LITERAL_START = /^\s*(?:[A-Z]\w* ?)?(?:[[({]\s*(?:[A-Z]\w* ?(?=[({]))?){1,4}(?:["']|\w+[:=]|$)/;
const XML_START = /^\s*<(?:\?xml|[A-Za-z][\w:.-]*[\s>])/;
/** An error that Node prints inside an object. */
const THROWN = /^\s*(?:\w+: )?\w*Error: [^'"]/;
/** A closing tag costs room, so only a code or a flag gets one, to show that nothing was cut from it. */
const CLOSED_CHARS = 5;
const LABELLED_CHARS = 240;
const LABEL_CHARS = 80;
const FORM = /^[\w.%[\]-]+=[^&]*(?:&[\w.%[\]-]+=[^&]*){2,}$/;
/** What curl puts before the lines that it sent and received. */
export const WIRE_MARK = /^[<>] (?=\S)/;
export const HTTP_LINE = /^(?:[<> ] ?)?(?:[A-Z]+ \S+ )?HTTP\/[\d.]+\b/;

function add(parent: Member | undefined, key: string, start: number, written = '', value = ''): Member {
  const member = { key, value, written, start, end: start + written.length, members: [], count: 0 };
  if (parent) parent.count = parent.members.push(member);
  return member;
}

export const rootOf = (): Member => add(undefined, '', 0);

/** Of each list only `mostItems` are read. */
export function membersOfJson({ text, tape, texts, layout }: Scan, mostItems: number): Member {
  function read(parent: Member, id: number, depth: number): void {
    const [start, valueStart, end] = [tape.start(id), tape.valueStart(id), tape.end(id)];
    const [key, first] = [keyOf(text, tape, id).slice(1, -1), text[valueStart]];
    if (first !== '{' && first !== '[') {
      const quote = Number(first === '"');
      add(parent, key, start, text.slice(start, end), text.slice(valueStart + quote, end - quote));
      return;
    }
    const [own, ids] = [add(parent, key, start), tape.membersOf(id)];
    const most = depth > MOST.depth ? 0 : first === '[' ? mostItems : Math.max(MOST.keys, mostItems);
    for (const member of ids.slice(0, most)) if (left-- > 0) read(own, member, depth + 1);
    own.count = ids.length;
  }
  let left = MOST.keys * Math.max(20, mostItems);
  const root = rootOf();
  const values = tape.membersOf(SEQUENCE).filter((id) => !texts.has(id));
  // Of a stream of events, the last says how it ended.
  for (const id of values.slice(-mostItems).reverse()) read(root, id, 0);
  root.count = layout === 'document' ? 1 : values.length;
  return root;
}

/** Adds the members that some lines hold to `root`, and returns the lines that are no part of a dict, XML or a form. */
export function addMembersOfLines<L extends Line>(root: Member, lines: readonly L[]): L[] {
  const others: L[] = [];
  const open: { readonly member: Member; readonly indent: number }[] = [];
  const headers = lines.some(({ text }) => HTTP_LINE.test(text)) ? add(root, 'headers', 0) : undefined;
  let left = 4 * READ_CHARS;
  for (let at = 0; at < lines.length; at += 1) {
    const line = lines[at] as L;
    const read = LITERAL_START.test(line.text) ? addLiteral : XML_START.test(line.text) ? addXml : undefined;
    // A program may put a label before a whole reply.
    const from = read ? 0 : line.text.length > LABELLED_CHARS ? line.text.search(/\{["']\w+["']: ?/) : -1;
    const isClosed =
      line.after === 0 &&
      read !== addXml &&
      /[\]})]\s*$/.test(line.text.slice(-9)) &&
      !/^\s/.test(lines[at + 1]?.text ?? '');
    const text = from < 0 ? '' : isClosed || left < 0 ? line.whole.slice(0, READ_CHARS) : textFrom(lines, at);
    left -= text.length;
    const before = { length: root.members.length, count: root.count };
    const end = from < 0 ? 0 : (read ?? addLiteral)(root, text.slice(from), startOf(line) + from);
    // Brackets that words follow, as in `[worker: 3] created job 12`, are only the label of a line.
    if (end > 0 && read === addLiteral && end < line.end && /^\s*\w+ \w/.test(line.whole.slice(end - startOf(line)))) {
      [root.members.length, root.count] = [before.length, before.count];
      others.push(line);
      continue;
    }
    if (end > 0) {
      // That is a sentence, and the reply only its appendix.
      if (from > LABEL_CHARS) others.push(line);
      for (; (lines[at + 1]?.start ?? Infinity) < end; at += 1)
        if (THROWN.test((lines[at + 1] as L).text)) others.push(lines[at + 1] as L);
    } else if (FORM.test(line.text)) addForm(root, line);
    else {
      addField(headers ?? root, open, line);
      others.push(line);
    }
  }
  return others;
}

const startOf = ({ start, stamp }: Line): number => start + stamp.length;

/** So much is read of one dict or document of XML. */
const READ_CHARS = 2 ** 16;

/** Up to the first line that does not follow on. Stamps become spaces, so that offsets hold. */
function textFrom(lines: readonly Line[], first: number): string {
  let text = (lines[first] as Line).whole;
  for (let at = first + 1; text.length < READ_CHARS && lines[at]?.start === (lines[at - 1] as Line).end + 1; at += 1) {
    const { stamp, whole } = lines[at] as Line;
    text += `\n${' '.repeat(stamp.length)}${whole}`;
  }
  return text.slice(0, READ_CHARS);
}

/** These return where what they read ends, or 0 if it held no member. */
function addLiteral(root: Member, text: string, offset: number): number {
  const top = rootOf();
  const open = [top];
  let [end, keys] = [0, 0];
  for (const token of tokensOfLiteral(text)) {
    const { key = '', value, bracket, start } = token;
    end = token.end;
    keys += Number(key !== '');
    // Words with neither key nor quotes are prose, as in an error that a dict holds.
    if (value !== undefined && key === '' && !/['"\d]/.test(text[end - 1] as string)) continue;
    if (value !== undefined) add(open.at(-1), key, offset + start, text.slice(start, end), value);
    else if (bracket && '[{('.includes(bracket)) open.push(add(open.at(-1), key, offset + start));
    else if (open.pop() && open.length <= 1) break;
  }
  if (keys === 0) return 0;
  root.count = root.members.push(...top.members);
  return offset + end;
}

function addXml(root: Member, text: string, offset: number): number {
  const top = rootOf();
  const open = [top];
  let end = 0;
  const parser = markupParser(
    {
      onopentag(name, attributes) {
        const element = add(open.at(-1), name.slice(name.indexOf(':') + 1), offset + parser.startIndex);
        const tag = text.slice(parser.startIndex, parser.endIndex);
        for (const [key, value] of Object.entries(attributes)) {
          const at = tag.indexOf(`${key}=`);
          if (!/^(?:xmlns|xsi:|xml:)/.test(key) && at >= 0)
            add(element, key, element.start + at, tag.slice(at, at + key.length + value.length + 3), value);
        }
        if (open.push(element) > MOST.depth) parser.pause();
      },
      ontext(data) {
        const element = open.at(-1) as Member;
        if (element === top || data.trim() === '') return;
        element.value += data.trim();
        const { key, value } = element;
        const written = `<${key}>${value}${value.length <= CLOSED_CHARS ? `</${key}>` : ''}`;
        Object.assign(element, { end: offset + parser.endIndex + 1, written });
      },
      onclosetag(_, isImplied) {
        open.pop();
        if (!isImplied || text[parser.endIndex - 1] === '/') end = parser.endIndex;
        if (open.length === 1) parser.pause();
      },
    },
    { xmlMode: true, decodeEntities: false },
  );
  parser.end(text);
  // A page's words are read as lines.
  if (end === 0 || /^html$/i.test(top.members[0]?.key ?? '')) return 0;
  root.count = root.members.push(...top.members);
  return offset + end;
}

function addForm(root: Member, line: Line): void {
  const form = add(root, '', line.start);
  for (const { 0: pair, 1: key = '', 2: value = '', index } of line.text.matchAll(/(?<![^&])([^&=]+)=([^&]*)/g))
    add(form, key, startOf(line) + index, pair, value.replace(/\+|%20/g, ' '));
}

/** A line such as `status: pending` stands under the nearest that is indented less. */
function addField(root: Member, open: { readonly member: Member; readonly indent: number }[], line: Line): void {
  const text = line.text.replace(WIRE_MARK, '');
  const [, key, value = ''] = isField(text) || /^\s*error:\s*$|^\s+error:/i.test(text) ? (FIELD.exec(text) ?? []) : [];
  if (key === undefined || /^\s*[+~] /.test(text)) return;
  const isItem = /^\s*- /.test(text);
  const indent = indentOf(text) + Number(isItem);
  while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
  if (isItem) open.push({ member: add(open.at(-1)?.member ?? root, '', line.start), indent });
  const written = text.trim().replace(/^- /, '');
  const start = startOf(line) + line.text.indexOf(written);
  const member = add(
    open.at(-1)?.member ?? root,
    key,
    start,
    written,
    value.trim().replace(/^(["']?)(.*?)\1,?$/, '$2'),
  );
  if (member.value === '') open.push({ member, indent: indent + Number(isItem) });
}
