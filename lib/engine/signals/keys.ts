// What the name of a key says about its value. Keys are compared in snake case, and the first row that matches wins.
import { oneOf } from './patterns.ts';

const any = (words: string): string => oneOf(words.trim().split(/\s+/));
const is = (words: string): RegExp => new RegExp(`^${any(words)}$`);
const endsWith = (words: string, suffix = ''): RegExp => new RegExp(`(?:^|_)${any(words)}${suffix}$`);
const has = (words: string): RegExp => endsWith(words, '(?:_.*)?');

const SETTING = 'on allow allowed ignore max no expect expected standard std';
const ERROR = 'err errors? exceptions? exc failures? failed faults? problems violations traceback stack_?trace';
const ERROR_PART = 'messages? msg code reason type details? text info description count tests test_suites';

const MEANINGS = [
  ['setting', endsWith(SETTING, '_(?:err|fail|exception).*')], // allow_failure reports no failure
  ['setting', endsWith('policy strategy')], // nor does restart_policy: OnFailure
  ['error', endsWith(`${ERROR} timed_out oom_?killed`, `(?:_${any(ERROR_PART)})?`)], // last_error_message
  ['success', is(`(?:is_|was_)?${any('ok success successful succeeded pass passed healthy ready valid')}`)],
  ['exit', endsWith('exit exit_?code exit_?status return_?code rc')],
  ['severity', is('severity')],
  ['level', endsWith('(?:log)?level(?:_?name)? lvl severity severity_text')],
  ['status', endsWith('status status_?code state result outcome conclusion phase health verdict reason actions? code')],
  ['message', endsWith('messages? msg logs? output stdout stderr text details? event rendered longrepr warnings?')],
  ['paging', has('next cursor marker continue continuation truncated incomplete total count more pages?')],
  ['paging', has('offset limit remaining scroll')],
  [
    'name',
    is('id name title key full_?name display_name node_?id test path file file_?name file_?path number iid sha'),
  ],
  ['name', is('version num tag tag_name')],
  ['id', endsWith('id uuid guid uid arn name identifier key slug address package host hostname login email sku')],
  ['time', endsWith('at ts time timestamp date created updated modified nano')],
  ['place', endsWith('line lineno line_number line_start row rule path file location expected actual namespace')],
] as const;

/** The parts of a linter's finding. `end` is where its span ends. */
const FINDING_PARTS = [
  ['kind', endsWith('code rule check type kind category class reason', '(?:_?(?:id|name))?')],
  ['file', is('file path uri file_?name file_?path')],
  ['line', is('line row start_line start_row line_?no line_?number line_?start')],
  ['places', is('locations spans')],
  ['end', is('end end_.*')],
] as const;

/** Keys under which people write: a line that says what a record is, or a longer text. */
const WRITINGS = [
  ['title', endsWith('title subject headline summary')],
  ['text', endsWith('body description desc comment content notes? text messages? msg bio abstract snippet question')],
] as const;
/** Under such a key a level or an error reports nothing that happened. */
const DORMANT = is('(?:suppressed|ignored)(?:_.*)? default_configuration');
const JUDGED_CHARS = 64;
const MOST_KNOWN = 4096;

/** What a key says about its value. */
export interface KeyTraits {
  readonly meaning: (typeof MEANINGS)[number][0] | 'plain';
  readonly part: (typeof FINDING_PARTS)[number][0] | undefined;
  readonly writing: (typeof WRITINGS)[number][0] | undefined;
  readonly isDormant: boolean;
}

export type KeyMeaning = KeyTraits['meaning'];

/** Documents use the same few keys again and again. */
const known = new Map<string, KeyTraits>();

export const snakeCaseOf = (name: string): string =>
  name
    .slice(0, JUDGED_CHARS)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '');

/** `key` may have its quotes. */
export function traitsOfKey(key: string): KeyTraits {
  const words = snakeCaseOf(key);
  const lookUp = <Meaning>(table: readonly (readonly [Meaning, RegExp])[]): Meaning | undefined =>
    table.find(([, pattern]) => pattern.test(words))?.[0];
  const traits = known.get(words) ?? {
    meaning: lookUp(MEANINGS) ?? 'plain',
    part: lookUp(FINDING_PARTS),
    writing: lookUp(WRITINGS),
    isDormant: DORMANT.test(words),
  };
  if (known.size < MOST_KNOWN) known.set(words, traits);
  return traits;
}

/** Whether a field says what happened, and not what a thing is. */
export function describesOutcome(meaning: KeyMeaning): boolean {
  return meaning === 'message' || isStatusLike(meaning);
}

export function isStatusLike(meaning: KeyMeaning): boolean {
  return ['status', 'level', 'severity', 'success', 'exit', 'error'].includes(meaning);
}
