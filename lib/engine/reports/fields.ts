// The names under which reports in JSON and XML give the same few facts.
import { isRecord, textAt } from './values.ts';

/** Keys in lower case and without `_` or `-`, the most telling first. `#text` is the text of an XML element. */
export const KEYS = {
  message: ['message', 'msg', 'text', 'issuetext', 'errormessage', 'failuremessages', 'longrepr', '#text'],
  /** The message and the trace may be further down, as in RSpec's `exception.message`. */
  messageHolder: [
    'message',
    'extra',
    'err',
    'exception',
    'crash',
    'longrepr',
    'reprcrash',
    'output',
    'errorinfo',
    'statusdetails',
  ],
  trace: [
    '#text',
    'stack',
    'stacktrace',
    'fullstacktrace',
    'backtrace',
    'trace',
    'errormessage',
    'failuremessages',
    'longrepr',
  ],
  printed: ['systemerr', 'systemout'],
  rule: ['ruleid', 'rule', 'checkid', 'checkname', 'copname', 'symbol', 'fromlinter', 'code', 'category', 'source'],
  name: ['fullname', 'fulltitle', 'fulldescription', 'nodeid', 'testname', 'name', 'title'],
  file: ['filepath', 'file', 'filename', 'uri', 'path'],
  line: ['line', 'startline', 'linestart', 'linenumber', 'lineno', 'row', 'begin'],
  column: ['column', 'startcolumn', 'columnstart', 'col'],
  placeHolder: [
    'location',
    'locations',
    'resultfile',
    'region',
    'caret',
    'longrepr',
    'reprcrash',
    'spans',
    'lines',
    'positions',
    'range',
    'start',
    'begin',
    'pos',
  ],
  severity: ['severity', 'level', 'type', 'kind', 'issueseverity'],
  outcome: ['status', 'outcome', 'result', 'state'],
} as const;

const PATH = /^(?=\S*[\\/])\S*\.(?!dll$|exe$)\w+$/;
const FILE_NAME = /^[\w-]+\.[a-z]{1,3}$/;

export type Fields = ReadonlyMap<string, unknown>;

export function fieldsOf(record: object): Fields {
  return new Map(Object.entries(record).map(([key, value]) => [key.toLowerCase().replace(/[_-]/g, ''), value]));
}

/** A string, a number, a list of lines or the text of an XML element. Empty for anything else. */
export function textOf(value: unknown): string {
  if (!Array.isArray(value)) return textAt(value).trim();
  const isLines = value.every((item) => typeof item === 'string');
  return (isLines ? value.join('\n') : textAt(value, 0) || textAt(value, 0, '#text')).trim();
}

/** The first text under one of `keys`, in the record or else in the records that it has under `holders`. */
export function lookUp(
  fields: Fields,
  keys: readonly string[],
  holders: readonly string[] = [],
  depth = 0,
): string | undefined {
  const own = keys.map((key) => textOf(fields.get(key))).find(Boolean);
  if (own || depth > holders.length) return own;
  for (const holder of holders) {
    const [inner] = [fields.get(holder)].flat();
    const found = isRecord(inner) && lookUp(fieldsOf(inner), keys, holders, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** Some reports call a file's path its name or its source. */
export function fileOf(fields: Fields, key: string): string | undefined {
  const others = [textOf(fields.get('name')), textOf(fields.get('source'))];
  const file = lookUp(fields, KEYS.file, KEYS.placeHolder);
  // The path of a GraphQL error is a list of keys.
  if (file && !Array.isArray(fields.get('path'))) return file;
  const isFile = (text: string): boolean =>
    key === 'file' || PATH.test(text) || (key === 'testsuite' && FILE_NAME.test(text));
  return others.find((text) => text && text.length < 1000 && isFile(text));
}

export function nameOf(fields: Fields, file: string | undefined): string | undefined {
  const name = lookUp(fields, KEYS.name);
  if (!name || name === file) return undefined;
  const owner = textOf(fields.get('classname'));
  return owner && !name.includes(owner) && !owner.startsWith('/') ? `${owner} ${name}` : name;
}
