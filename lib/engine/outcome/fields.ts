// Weighs the members of a reply by what their keys mean, and by how near they stand to the thing that the call was about.
import { groupBy } from '../../base/lists.ts';
import type { OutcomeKind } from '../contract.ts';
import { GRADE } from '../signals/grade.ts';
import { snakeCaseOf, traitsOfKey } from '../signals/keys.ts';
import { gradeOfValue } from '../signals/values.ts';
import { FAILED_STATUS, HARMLESS_STATUS } from '../signals/vocabulary.ts';
import type { Member } from './members.ts';
import { ADVICE, type Candidate, CUT_OFF, UNSETTLED_PHRASE, UNSETTLED_STATUS } from './piece.ts';

/** What a key is for, in snake case, and its weight. The first that matches decides. */
const ROLES = [
  ['retry', 0.95, /^(?:x_)?retry_?(?:after|in|at|delay)/], // Retry-After
  ['key', 0.95, /idempoten|dedup/], // Idempotency-Key
  [
    'advice',
    0.8,
    /^next_(?:step|action)|^(?:hint|suggest|remed|resolution|advice|recommend|action$|retr(?:y|i)able|should_retry)/,
  ], // next_step
  ['poll', 0.85, /^(?:content_|operation_)?location$|async_?operation/], // Location
  [
    'link',
    0.85,
    /(?:poll|status|upload|checkout|redirect|approv\w*|signed|pay\w*|monitor|operation)_?(?:ur[li]|link)$/,
  ], // upload_url
  [
    'aside',
    0,
    /(?:_at|_on|_time|date|stamp|version|etag|currency\w*|country\w*|postal_code|zip\w*|phone\w*|avs\w*|cv[vc]\w*|checksum|hmac)$/,
  ], // created_at
  [
    'status',
    0.9,
    /^(?:http_)?(?:status|state|phase|result|outcome|conclusion|decision|ack|success|ok|done)(?:_?code)?$/,
  ], // status
  ['status', 0.65, /(?:status|state|result|outcome|response|return|reason)(?:_?code)?$|^code$|^last_event$|^approved$/], // refund_status
  [
    'message',
    0.65,
    /(?:message|msg|reason|detail|details|note|text|string|warning|explanation|cause|desc|description|title|summary)s?$/,
  ], // message
  ['id', 0.9, /^(?:id|sid|uuid|guid|arn|gid|ref|reference|key|number|iid|identifier|sha|digest|ts|handle)$/], // id
  ['id', 0.65, /^(?:name|uid|slug|token)$/], // name
  [
    'id',
    0.35,
    /(?:^|_)(?:request|trace|span|correlation|account|owner|user|merchant|org\w*|tenant|client|node|host|team|workspace|project|service|site|ray)_?s?id$/,
  ], // account_id
  [
    'id',
    0.68,
    /(?:id|uuid|arn|ref|reference|number|identifier|token|confirmation|sha|hash|digest|locator|tracking_code|auth\w*_code)s?$/,
  ], // orderId
  ['link', 0.4, /^(?:url|uri|href|link|self|self_link|(?:html|web)_url|permalink|endpoint)$/], // url
] as const;
type RoleRow = (typeof ROLES)[number];
type Role = RoleRow[0];

const ERROR_KEY = /^(?:err_?(?:msg|code|text|info)|fault\w+|refus\w+|declin\w+|reject\w+)$|(?:^|_)errors?_/;
/** Such a container tells of who asked and how, and not of what came of it. */
const BYSTANDER =
  /(?:^|_)(?:request|headers?|meta|response_metadata|trace|extensions|user|owner|author|creator|uploader|account|links|spec|config|params|parameters)$/;
const NOTHING = /^(?:|null|None|nil|undefined|<nil>|~|\[\]|\{\}|[|>]-?)$/;
/** Letters and digits as a program makes them up, or a long number. */
const MADE_UP = /^(?=.{6,80}$)(?=.*\d.*\d)(?!\d{4}-\d\d-|[\d.:+ -]{0,12}[.:])[\w.:/+=-]+$/;
const TIME = /^(?:\d{4}-\d\d-\d\d|1\d{9}(?:\d{3})?$|\w{3}, \d\d \w{3} \d{4})/;
const REFUSAL =
  /declin|refus|reject|denied|undeliver|bounce|unsuccess|not_?(?:approved|authori[sz]ed|found|allowed)|^(?:busy|no[_ -]answer)$/i;

/** How much further a container's members stand from the subject: beside an id, beside other values, or in a mere envelope. */
const STEP = { pastSubject: 1, pastValues: 0.3, pastEnvelope: 0.05, item: 0.7, ofList: 0.8, bystander: 1 };
/** Up to this distance, a status is that of the call. */
const OWN = 0.75;
const ITEMS = { few: 2, ofBatch: 100 };
const OWN_ID = /^(?:id|sid|uuid)$/i;
const OTHER_VALUE = { madeUp: 0.42, plain: 0.2, chars: 60 };

interface Place {
  /** How far it is from the subject: by the containers around it, and by its place in lists. */
  readonly depth: number;
  readonly spread: number;
  readonly inError: boolean;
  readonly isAdvice: boolean;
  /** Its container stands beside another, which may have members of the same names. */
  readonly hasRivals: boolean;
  /** The keys from the top down. */
  readonly path: readonly string[];
}

const roleOf = (words: string): RoleRow | undefined => ROLES.find(([, , pattern]) => pattern.test(words));

/** The items of a longer list are data, unless `isAction` says that the call did something, perhaps to each. */
export function* candidatesAmong(root: Member, pins: readonly string[], isAction: boolean): Generator<Candidate> {
  function* under({ members, count }: Member, outer: Place): Generator<Candidate> {
    const values = members.filter(({ key, value }) => key !== '' && !NOTHING.test(value));
    const hasId = values.some(({ key }) => OWN_ID.test(key));
    const step = hasId ? STEP.pastSubject : values.length > 0 ? STEP.pastValues : STEP.pastEnvelope;
    const subjects = members.filter((member) => member.members.some(({ key }) => roleOf(key)?.[1] === 0.9)).length;
    // XML writes a list by repeating a name.
    const lists = groupBy(members, ({ key }) => key);
    const ofRole = new Map<Role | undefined, number>();
    for (const list of lists.values()) {
      for (const [nth, member] of list.entries()) {
        const { key, value } = member;
        const words = snakeCaseOf(key || (outer.path.at(-1) ?? ''));
        const role = roleOf(words);
        const inError = outer.inError || traitsOfKey(words).meaning === 'error' || ERROR_KEY.test(words);
        const items = inError ? 0 : key === '' ? count : list.length;
        const isListed = items > ITEMS.few;
        if (items > ITEMS[isAction ? 'ofBatch' : 'few'] && pins.length === 0) break;
        const place = {
          ...outer,
          inError,
          isAdvice: outer.isAdvice || role?.[0] === 'advice',
          path: key ? [...outer.path, key] : outer.path,
          spread: outer.spread + nth * STEP.item + (isListed ? STEP.ofList : 0),
        };
        if (!NOTHING.test(value)) {
          const rank = ofRole.get(role?.[0]) ?? 0;
          ofRole.set(role?.[0], rank + 1);
          const isPinned = pins.some((pin) => `.${place.path.join('.')}`.endsWith(`.${pin}`));
          yield { ...candidateOf(member, words, role, place, rank), isPinned };
        }
        if (member.members.length === 0) continue;
        // What an error is about is a subject of its own.
        const isSubject = outer.inError && key !== '' && member.members.some((inner) => OWN_ID.test(inner.key));
        // An error, a status and advice belong to the subject, however they are wrapped.
        const isPart = (inError && !(hasId && outer.inError)) || place.isAdvice || role?.[0] === 'status' || key === '';
        const further = isSubject ? STEP.pastValues : isPart ? STEP.pastEnvelope : step;
        yield* under(member, {
          ...place,
          inError: inError && !isSubject,
          hasRivals: key === '' ? outer.hasRivals : subjects > 1,
          depth: outer.depth + further + (!isPart && BYSTANDER.test(words) ? STEP.bystander : 0),
        });
      }
    }
  }
  yield* under(root, { depth: 0, spread: 0, inError: false, isAdvice: false, hasRivals: false, path: [] });
}

/** `rank` is how many members of the same role came before it. */
function candidateOf(member: Member, words: string, role: RoleRow | undefined, place: Place, rank: number): Candidate {
  const judged = judge(member.value, words, role, place);
  // These belong to the call, wherever they are written.
  const isOfCall =
    role?.[0] === 'key' || role?.[0] === 'retry' || (role?.[0] === 'poll' && judged.kind === 'identifier');
  const distance = isOfCall ? 0 : place.depth + place.spread * (place.inError ? 0.3 : 1);
  const owner = place.path.at(-2) ?? '';
  const isAmbiguous =
    (distance >= STEP.pastSubject || place.hasRivals) && owner !== 'headers' && /^[\w.-]{1,30}$/.test(owner);
  const isIdle = owner === 'headers' && judged.weight <= OTHER_VALUE.madeUp && !role;
  return {
    ...judged,
    start: member.start,
    end: member.end,
    text: isAmbiguous ? `[in ${owner}] ${member.written}` : member.written,
    weight: isIdle ? 0 : judged.weight / (1 + distance * (judged.verdict ? 0.35 : 0.7)) / (1 + rank / 50),
    // One item that was refused makes a partial failure.
    verdict: (place.inError ? place.depth : distance) <= OWN ? judged.verdict : undefined,
  };
}

type Judgement = Pick<Candidate, 'kind' | 'weight' | 'verdict' | 'isMessage'>;

function judge(
  value: string,
  words: string,
  [role, weight = 0]: readonly [Role?, number?, ...unknown[]] = [],
  place: Place,
): Judgement {
  const as = (kind: OutcomeKind, own: number, verdict?: Candidate['verdict']): Judgement => ({
    kind,
    weight: own,
    verdict,
  });
  const start = value.slice(0, 300);
  const isLink = /^(?:https?:\/\/|\/\w)/.test(start);
  const isPhrase = /\w \w|[\u3040-\u9fff]/.test(start);
  const isFlag = /^(?:true|false)$/i.test(start);
  if (role === 'retry') return as('next-action', weight);
  if (role === 'key') return as('identifier', weight);

  if (
    place.inError &&
    !isLink &&
    role !== 'aside' &&
    role !== 'id' &&
    !/^(?:0|false|ok|none|success\w*|no errors?)\.?$/i.test(start)
  ) {
    const verdict = CUT_OFF.test(start) || UNSETTLED_PHRASE.test(start) ? 'unknown' : 'failed';
    const names = /^(?:field|param\w*|path|pointer|property|target|loc\w*)$/.test(words);
    return as('failure', isPhrase ? 1 : names || role || place.path.length < 2 ? 0.72 : 0.5, verdict);
  }
  if (
    role === 'status' ||
    (!isPhrase && REFUSAL.test(start) && role !== 'id' && !isLink) ||
    /^(?:ERROR|FAIL(?:ED|URE)?)$/.test(start)
  ) {
    const isSwitch = /^(?:success|ok|done|approved)$/.test(words);
    if (isFlag)
      return /^f/i.test(start) && isSwitch
        ? as('context', 0.9, words === 'done' ? 'unknown' : 'failed')
        : as('context', 0.35);
    if (/^\d+$/.test(start)) return ofCode(Number(start), weight, words);
    if (CUT_OFF.test(start) || (!isPhrase || start.length < 24 ? UNSETTLED_STATUS : UNSETTLED_PHRASE).test(start))
      return as('context', Math.max(weight, 0.8), 'unknown');
    const hasFailed = !HARMLESS_STATUS.test(start) && (REFUSAL.test(start) || FAILED_STATUS.test(start));
    return hasFailed
      ? as(isPhrase ? 'failure' : 'context', 0.95, 'failed')
      : { ...as('context', weight * 0.8), isMessage: isPhrase };
  }
  if (TIME.test(start) && role !== 'id') return as('context', 0);
  if (isPhrase && role !== 'id') {
    const isTold = role === 'message' && !/(?:description|title|summary|text)$/.test(words);
    if (role === 'advice' || place.isAdvice || (isTold && ADVICE.test(start)))
      return as('next-action', 0.85, isTold && CUT_OFF.test(start) ? 'unknown' : undefined);
    if (isTold && (CUT_OFF.test(start) || UNSETTLED_PHRASE.test(start))) return as('context', 0.85, 'unknown');
    const grade = role === 'message' ? gradeOfValue(start, { meaning: 'message', inError: false }) : 0;
    if (grade >= GRADE.trouble)
      return as('failure', isTold ? 0.9 : 0.5, isTold && grade === GRADE.label ? 'failed' : undefined);
    if (isTold) return { ...as('context', weight), isMessage: true };
    return as('context', role === 'message' ? 0.3 : start.length <= OTHER_VALUE.chars ? OTHER_VALUE.plain : 0);
  }
  // A link with a signature or a token in it is the only way to go on.
  if (isLink && /[?&](?:[\w-]*(?:sig|signature|token)|upload_?id)=/i.test(value)) return as('next-action', 0.9);
  if (place.isAdvice && !isFlag)
    return as('next-action', isLink && /^(?:return|cancel|success)/.test(words) ? 0.3 : 0.72);
  if (role === 'link' || role === 'poll')
    return isLink
      ? as(role === 'poll' || weight < 0.5 ? 'identifier' : 'next-action', weight)
      : as('context', OTHER_VALUE.plain);
  if (isFlag || role === 'aside')
    return as('context', isFlag && /ed$|^valid$/.test(words) && /^f/i.test(start) ? 0.15 : 0);
  if (role === 'id') return as('identifier', /\d/.test(start) || weight < 0.68 ? weight : weight * 0.7);
  if (MADE_UP.test(start) && !isLink) return as('identifier', OTHER_VALUE.madeUp);
  return as('context', role ? 0.45 : start.length <= OTHER_VALUE.chars && start !== '0' ? OTHER_VALUE.plain : 0);
}

/** A number as a status may be one of HTTP. */
export function ofCode(code: number, weight: number, words = 'status'): Judgement {
  const isHttp = /status|^code$/.test(words) && code >= 200 && code < 600;
  const verdict = !isHttp
    ? undefined
    : [202, 408, 502, 504].includes(code)
      ? 'unknown'
      : code >= 400
        ? 'failed'
        : undefined;
  return { kind: 'context', weight: verdict ? Math.max(weight, 0.8) : weight * 0.6, verdict };
}
