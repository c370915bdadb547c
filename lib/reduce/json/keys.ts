/** What a key's name says of its value. */
export type Role =
  'error' | 'success' | 'exit' | 'level' | 'status' | 'message' | 'paging' | 'name' | 'id' | 'time' | 'place' | 'plain';

/** Matched against a key in snake case. The first row that matches wins. */
const ROLES: readonly (readonly [Role, RegExp])[] = [
  // Settings about failures, which report none.
  ['plain', /(?:^|_)(?:on|allow|allowed|ignore|max|no|expect|expected|standard|std)_(?:err|fail|exception)/],
  [
    'error',
    /(?:^|_)(?:err|errors?|exceptions?|exc|failures?|failed|faults?|problems|violations|traceback|stack_?trace|timed_out|oom_?killed)(?:_(?:messages?|msg|code|reason|type|details?|text|info|description|count|tests|test_suites))?$/,
  ],
  ['success', /^(?:is_|was_)?(?:ok|success|successful|succeeded|pass|passed|healthy|ready|valid)$/],
  ['exit', /(?:^|_)(?:exit|exit_?(?:code|status)|return_?code|rc)$/],
  ['level', /(?:^|_)(?:(?:log)?level(?:_?name)?|lvl|severity(?:_text)?)$/],
  ['status', /(?:^|_)(?:status(?:_?code)?|state|result|outcome|conclusion|phase|health|verdict|reason|actions?|code)$/],
  ['message', /(?:^|_)(?:messages?|msg|logs?|output|stdout|stderr|text|details?|event|rendered|longrepr|warnings?)$/],
  [
    'paging',
    /(?:^|_)(?:next|cursor|marker|continue|continuation|truncated|incomplete|total|count|has_more|more|pages?|offset|limit|remaining|scroll)(?:_|$)/,
  ],
  ['name', /^(?:id|name|title|key|full_?name|display_name|node_?id|test|path|file|file_?(?:name|path)|number|sha)$/],
  ['id', /(?:^|_)(?:id|uuid|guid|uid|arn|name|identifier|key|slug|address|package|host|hostname|login|email|sku)$/],
  ['time', /(?:^|_)(?:at|ts|time|timestamp|date|created|updated|modified|nano)$/],
  ['place', /(?:^|_)(?:line|lineno|line_number|line_start|row|rule|path|file|location|expected|actual|namespace)$/],
];
const JUDGED_CHARS = 64;

/** What a key holds in the record of a finding. `end` is the far side of a span. */
type Fact = 'kind' | 'file' | 'line' | 'end';

const FACTS: readonly (readonly [Fact, RegExp])[] = [
  ['kind', /(?:^|_)(?:code|rule|check|type|kind|category|class|reason)(?:_?(?:id|name))?$/],
  ['file', /^(?:file|path|file_?(?:name|path))$/],
  ['line', /^(?:(?:start_)?(?:line|row)|line_?(?:no|number|start))$/],
  ['end', /^end(?:_|$)/],
];

/** `key` is as written, quotes included. */
export function roleOf(key: string): Role {
  return meaningOf(key, ROLES) ?? 'plain';
}

export function factOf(key: string): Fact | undefined {
  return meaningOf(key, FACTS);
}

function meaningOf<Meaning>(key: string, table: readonly (readonly [Meaning, RegExp])[]): Meaning | undefined {
  const words = key
    .slice(1, Math.min(key.length - 1, JUDGED_CHARS))
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '');
  return table.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Whether a field says what happened, and not what a thing is. */
export function isTelling(role: Role): boolean {
  return role === 'message' || isStatusLike(role);
}

export function isStatusLike(role: Role): boolean {
  return role === 'status' || role === 'level' || role === 'success' || role === 'exit' || role === 'error';
}
