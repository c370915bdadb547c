// Reports in JSON and XML differ in their keys and nesting, but agree on the idea: a record with a message, which says
// how bad it is, and which has a name and a place or stands inside a record that has them.
import { placeIn, type ReportedFailure } from './failure.ts';

/** Keys in lower case and without `_` or `-`, the most telling first. `#text` is the text of an XML element. */
const KEYS = {
  message: ['message', 'msg', 'text', 'issuetext', 'failuremessages', 'longrepr', '#text', 'description'],
  /** The message may be one level down, as in SARIF's `message.text`. */
  messageHolder: ['message', 'extra', 'err', 'crash'],
  trace: ['#text', 'stack', 'stacktrace', 'failuremessages', 'longrepr'],
  rule: ['ruleid', 'rule', 'checkid', 'checkname', 'copname', 'symbol', 'fromlinter', 'code', 'category', 'source'],
  name: ['fullname', 'fulltitle', 'nodeid', 'name', 'title'],
  file: ['filepath', 'file', 'filename', 'uri', 'path'],
  line: ['line', 'startline', 'linestart', 'linenumber', 'lineno', 'row', 'begin'],
  column: ['column', 'startcolumn', 'columnstart', 'col'],
  placeHolder: [
    'location',
    'locations',
    'physicallocation',
    'artifactlocation',
    'region',
    'spans',
    'lines',
    'positions',
    'range',
    'start',
    'begin',
    'pos',
  ],
  severity: ['severity', 'level', 'type', 'issueseverity'],
  outcome: ['status', 'outcome', 'result', 'state'],
} as const;

const SEVERE = /^(?:2|error|fatal|critical|blocker|major|high)$/i;
const MILD = /^(?:[01]|warn|warning|info|information|note|help|hint|none|style|convention|refactor|minor|low|medium)$/i;
const FAILED = /^(?:fail|failed|failure|error|errored|broken)$/i;
const FAILURE_KEY = /^(?:failures?|errors?)$/;
/** What stands under these did not fail the run: it was silenced, skipped, or passed when it was tried again. */
const EXCUSED_KEY = /^(?:suppress|skipped|flaky|rerun|pending|passes)/;
const PATH = /^(?=\S*[\\/])\S*\.\w+$/;
const FILE_NAME = /^[\w-]+\.[a-z]{1,3}$/;
const DEEPEST = 24;

type Fields = ReadonlyMap<string, unknown>;

/** What a record takes from those around it. */
interface Surroundings {
  /** The key or the tag that it stands under. */
  readonly key: string;
  readonly depth: number;
  readonly name?: string | undefined;
  readonly file?: string | undefined;
  readonly line?: string | undefined;
}

export function failuresInTree(value: unknown, around: Surroundings = { key: '', depth: 0 }): ReportedFailure[] {
  if (typeof value !== 'object' || value === null || around.depth > DEEPEST) return [];
  const depth = around.depth + 1;
  if (Array.isArray(value)) return value.flatMap((item) => failuresInTree(item, { ...around, depth }));

  const fields = fieldsOf(value);
  if (isExcused(fields, around.key)) return [];
  const ownFile = fileOf(fields, around.key);
  const name = nameOf(fields, ownFile) ?? around.name;
  const line = lookUp(fields, KEYS.line, KEYS.placeHolder) ?? (ownFile ? undefined : around.line);
  const here = { depth, name, file: ownFile ?? around.file, line };
  const inner = [...fields].flatMap(([key, member]) =>
    EXCUSED_KEY.test(key) ? [] : failuresInTree(member, { ...here, key }),
  );
  // A suite may repeat the messages of its tests, and a diagnostic may hold notes and fixes with messages of their own.
  if (inner.some(({ isError }) => isError)) return inner;
  const own = failureOf(fields, { ...here, key: around.key });
  return own ? [own] : inner;
}

/** A SARIF result that was suppressed, or a JUnit test that was expected to fail. */
function isExcused(fields: Fields, key: string): boolean {
  return Object(fields.get('suppressions')).length > 0 || (key === 'testcase' && fields.has('skipped'));
}

function failureOf(fields: Fields, { key, name, file, line }: Surroundings): ReportedFailure | undefined {
  const severities = KEYS.severity.map((severity) => lookUp(fields, [severity], ['extra']) ?? '');
  const hasFailed = FAILURE_KEY.test(key) || KEYS.outcome.some((outcome) => FAILED.test(textOf(fields.get(outcome))));
  const isMild = severities.some((severity) => MILD.test(severity));
  const isError = !isMild && (hasFailed || severities.some((severity) => SEVERE.test(severity)));
  // JUnit's `<failure/>` need not say anything.
  const message = lookUp(fields, KEYS.message, KEYS.messageHolder) ?? (key === 'failure' ? '' : undefined);
  const isNamed = (hasFailed && name) || fields.has('ruleid');
  if (message === undefined || !(isError ? file || isNamed : file && line)) return undefined;

  const column = lookUp(fields, KEYS.column, KEYS.placeHolder);
  const stated = file && [file, line, line && column].filter(Boolean).join(':');
  const trace = lookUp(fields, KEYS.trace, KEYS.messageHolder) ?? '';
  const place = (hasFailed && !column && placeIn(trace, `${file} ${name}`)) || stated;
  const rule = lookUp(fields, KEYS.rule, []) ?? lookUp(fieldsOf(Object(fields.get('code'))), ['code', 'value'], []);
  return { name: rule && !/\s/.test(rule) ? rule : name, message, place, isError };
}

function fieldsOf(record: object): Fields {
  return new Map(Object.entries(record).map(([key, value]) => [key.toLowerCase().replace(/[_-]/g, ''), value]));
}

/** A string or a number, or the first of a list of them. Empty for anything else. */
function textOf(value: unknown): string {
  const first = Array.isArray(value) ? value[0] : value;
  return typeof first === 'string' || typeof first === 'number' ? String(first).trim() : '';
}

/** The first text under one of `keys`, in the record or else in the records that it has under `holders`. */
function lookUp(fields: Fields, keys: readonly string[], holders: readonly string[], depth = 0): string | undefined {
  const own = keys.map((key) => textOf(fields.get(key))).find(Boolean);
  if (own || depth > holders.length) return own;
  for (const holder of holders) {
    const [inner] = [fields.get(holder)].flat();
    const found = typeof inner === 'object' && inner && lookUp(fieldsOf(inner), keys, holders, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** Some reports call a file's path its name or its source. */
function fileOf(fields: Fields, key: string): string | undefined {
  const others = [textOf(fields.get('name')), textOf(fields.get('source'))];
  const file = lookUp(fields, KEYS.file, KEYS.placeHolder);
  // The path of a GraphQL error is a list of keys.
  if (file && !Array.isArray(fields.get('path'))) return file;
  const isFile = (text: string): boolean =>
    key === 'file' || PATH.test(text) || (key === 'testsuite' && FILE_NAME.test(text));
  return others.find((text) => text && text.length < 1000 && isFile(text));
}

function nameOf(fields: Fields, file: string | undefined): string | undefined {
  const name = lookUp(fields, KEYS.name, []);
  if (!name || name === file) return undefined;
  const owner = textOf(fields.get('classname'));
  return owner && !name.includes(owner) && !owner.startsWith('/') ? `${owner} ${name}` : name;
}
