// Weighs the members of a reply by what their keys mean, and by how near they stand to the thing that the call was about.
import { groupBy } from '../../base/lists.ts';
import { GRADE } from '../signals/grade.ts';
import { snakeCaseOf, traitsOfKey } from '../signals/keys.ts';
import { gradeOfValue } from '../signals/values.ts';
import { FAILED_STATUS, HARMLESS_STATUS, TROUBLE } from '../signals/vocabulary.ts';
import { type Member, MOST } from './members.ts';
import { ADVICE, as, type Candidate, CUT_OFF, type Judgement, UNSETTLED_PHRASE, UNSETTLED_STATUS } from './piece.ts';

/** What a key is for, in snake case, and its weight. The first that matches decides. */
const ROLES = [
  ['retry', 0.95, /^(?:x_)?retry_?(?:after|in|at|delay)/], // Retry-After
  ['key', 0.95, /idempoten|dedup/], // Idempotency-Key
  [
    'advice',
    0.8,
    /^next_(?:step|action)|^(?:hint|remed|resolution|retr(?:y|i)able|should_retry)|advice|suggest|recommend/,
  ], // next_step
  ['poll', 0.85, /^(?:content_|operation_)?location$|async_?operation/], // Location
  ['step', 0.85, /(?:poll|status|upload|checkout|approv\w*|signed|pay\w*|monitor|operation)_?(?:ur[li]|link)$/], // upload_url
  [
    'aside',
    0,
    /(?:_at|_on|_time|date|stamp|version|etag|currency\w*|country\w*|postal_code|zip\w*|phone\w*|avs\w*|cv[vc]\w*|checksum|hmac|stack|stack_?trace|traceback)$/,
  ], // created_at
  [
    'status',
    0.9,
    /^(?:http_)?(?:status|state|phase|result|outcome|conclusion|decision|ack|success|ok|done)(?:_?code)?$/,
  ], // status
  ['status', 0.65, /(?:status|state|result|outcome|resp(?:onse)?|return|reason)(?:_?code)?$|^code$|^last_event$/], // refund_status
  ['status', 0.65, /(?<!auto_?|pre_?|is_|un|dis)approved$/], // card_approved
  [
    'message',
    0.65,
    /(?:message|msg|reason|detail|details|^note$|(?:_|resp\w*)text|string|warning|explanation|cause)s?$/,
  ], // message
  ['writing', 0.4, /(?:^text|desc|description|title|summary|notes)$/], // title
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
  ['link', 0.62, /^(?:(?:html|web|browse|view)_?url|permalink)$/], // html_url
  ['link', 0.4, /^(?:url|uri|href|link|self|self_link|endpoint)$/], // url
  ['link', 0.3, /_(?:url|link)$/], // join_url
] as const;
type RoleRow = (typeof ROLES)[number];
type Role = RoleRow[0];

const ERROR_KEY = /^(?:err_?(?:msg|code|text|info)|fault\w+|(?:is_)?(?:refus|declin|reject)\w+)$|(?:^|_)errors?_/;
/** Such a container tells of who asked and how, and not of what came of it. */
const BYSTANDER =
  /(?:^|_)(?:request|headers?|meta|response_metadata|trace|extensions|user|owner|author|creator|uploader|account|links|spec|config|params|parameters)$/;
const BATCH = /^$|(?:result|item|entrie|record|response|operation)s$/;
const NOTHING = /^(?:|null|None|nil|undefined|<nil>|~|\[\]|\{\}|[|>]-?)$/;
/** Letters and digits as a program makes them up, or a long number. */
const MADE_UP = /^(?=.{6,80}$)(?=.*\d.*\d)(?!\d{4}-\d\d-|[\d.:+ -]{0,12}[.:])[\w.:/+=-]+$/;
const TIME = /^(?:\d{4}-\d\d-\d\d|1\d{9}(?:\d{3})?$|\w{3}, \d\d \w{3} \d{4})/;
const NO_ERROR = /^(?:0+|n|false|ok|none|no errors?)\.?$|^(?:\d+ ?: )?(?:success|approved|authori[sz]ed)/i;
const JUDGED_CHARS = 2000;
const BRIEF_CHARS = 32;
const REFUSAL =
  /declin|refus|reject|denied|undeliver|bounce|unsuccess|insufficient|not[_ ]?(?:approved|authori[sz]ed|found|allowed)|^(?:busy|no[_ -]answer)$/i;

/** How much further a container's members stand from the subject: beside an id, beside other values, or in a mere envelope. */
const STEP = { pastSubject: 1, pastValues: 0.3, pastEnvelope: 0.05, item: 0.7, ofList: 0.8, bystander: 1 };
/** Up to this distance, a status is that of the call. */
const OWN = 0.75;
/** A list of more than a few is data, unless it holds the results of a batch. */
export const ITEMS = { few: 2, ofBatch: 1000 };
const LEAST_ID_CHARS = 3;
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
  /** Names the item of a list that it is in, since the others have members of the same names. */
  readonly item?: string | undefined;
}

const roleOf = (words: string): RoleRow | undefined => ROLES.find(([, , pattern]) => pattern.test(words));

const isErrorKey = (words: string): boolean => traitsOfKey(words).meaning === 'error' || ERROR_KEY.test(words);
const holdsError = ({ key, value, members }: Member): boolean =>
  isErrorKey(snakeCaseOf(key)) && (members.length > 0 || !(NOTHING.test(value) || NO_ERROR.test(value)));

const isOwnStatus = (role: RoleRow | undefined): boolean => role?.[0] === 'status' && role[1] >= 0.9;

/** The key of a container may tell what a member is. */
function roleIn(container: string, words: string): RoleRow | undefined {
  if (words === 'href') return roleOf(`${container}_url`); // "poll": {"href": …}
  if (words === `${container.replace(/s$/, '')}_id`) return roleOf('id'); // "Instances": [{"InstanceId": …}]
  const isStatus = /^(?:name|value|label)$/.test(words) && /^(?:status|state)$/.test(container);
  return roleOf(isStatus ? container : words); // "status": {"name": "REJECTED"}
}

/** What an item's own status says of it. */
function verdictOfItem({ key: container, members }: Member): Candidate['verdict'] {
  for (const member of members) {
    const [key, value] = [member.key, member.value.slice(0, JUDGED_CHARS)];
    if (!isOwnStatus(roleIn(snakeCaseOf(container), snakeCaseOf(key)))) continue;
    const verdict = value ? ofStatus({ key, value, role: 'status', weight: 1 }).verdict : verdictOfItem(member);
    if (verdict) return verdict;
  }
  return undefined;
}

/** A link that ends in the id beside it leads to the thing itself. */
const endsInId = (link: string, { key, value }: Member): boolean =>
  value.length >= LEAST_ID_CHARS && link.endsWith(`/${value}`) && roleOf(key)?.[0] === 'id';

/** The items of a batch that the caller has to know of: those that were refused, or that stand out as troubled. */
function oddAmong(list: readonly Member[], isBatch: boolean): Set<Member> {
  const byVerdict = groupBy(list, verdictOfItem);
  // A pending item stands out only beside one that went well.
  const pending = byVerdict.has(undefined) ? byVerdict.get('unknown') : undefined;
  const troubled = [...(byVerdict.get('failed') ?? []), ...(pending ?? [])];
  const refused = isBatch ? list.filter(({ members }) => members.some(holdsError)) : [];
  return new Set([...refused, ...(troubled.length < list.length ? troubled : [])]);
}

/** The items of a longer list are data, unless `isAction` says that the call did something, perhaps to each. */
export function* candidatesAmong(root: Member, pins: readonly string[], isAction: boolean): Generator<Candidate> {
  function* under({ members, count }: Member, outer: Place, level: number): Generator<Candidate> {
    const values = members.filter(({ key, value }) => key !== '' && !NOTHING.test(value));
    const hasId = values.some(({ key }) => OWN_ID.test(key));
    const step = hasId ? STEP.pastSubject : values.length > 0 ? STEP.pastValues : STEP.pastEnvelope;
    const subjects = members.filter((member) => member.members.some(({ key }) => roleOf(key)?.[1] === 0.9)).length;
    // XML writes a list by repeating a name.
    const lists = groupBy(members, ({ key }) => key);
    const container = snakeCaseOf(outer.path.at(-1) ?? '');
    const ofRole = new Map<Role | undefined, number>();
    for (const list of lists.values()) {
      const name = list[0].key || (outer.path.at(-1) ?? '');
      const words = snakeCaseOf(name);
      const mayBeBatch = isAction && list.length > ITEMS.few && (BATCH.test(words) || outer.depth <= OWN);
      const odd = mayBeBatch && !outer.inError ? oddAmong(list, BATCH.test(words)) : undefined;
      for (const [nth, member] of list.entries()) {
        const { key, value } = member;
        const role = roleIn(container, words);
        const inError = outer.inError || (isErrorKey(words) && !key.includes('.'));
        const items = inError ? 0 : key === '' ? count : list.length;
        const isListed = items > ITEMS.few;
        if (items > ITEMS[isAction ? 'ofBatch' : 'few'] && pins.length === 0) break;
        const isRefused = isListed && odd?.has(member) === true;
        if (isListed && !isRefused && (nth > ITEMS.few || items > 100) && pins.length === 0) continue;
        const place = {
          ...outer,
          inError,
          isAdvice: outer.isAdvice || role?.[0] === 'advice',
          item: items > 1 && members !== root.members ? `${name || 'item'}.${nth}` : outer.item,
          path: key ? [...outer.path, key] : outer.path,
          depth: isRefused ? Math.min(outer.depth, STEP.pastValues) : outer.depth,
          spread: outer.spread + (isRefused ? 0 : nth * STEP.item + (isListed ? STEP.ofList : 0)),
        };
        if (!NOTHING.test(value)) {
          const rank = ofRole.get(role?.[0]) ?? 0;
          ofRole.set(role?.[0], rank + 1);
          const isPinned = pins.some((pin) => `.${place.path.join('.')}`.endsWith(`.${pin}`));
          const candidate = candidateOf(member, words, role, place, rank);
          const isOwnLink = role?.[0] === 'link' && role[1] < 0.5 && values.some((other) => endsInId(value, other));
          yield { ...candidate, weight: candidate.weight * (isOwnLink ? 1.6 : 1), isPinned };
        }
        if (member.members.length === 0 || level > MOST.depth) continue;
        // What an error is about is a subject of its own.
        const isSubject = outer.inError && key !== '' && member.members.some((inner) => OWN_ID.test(inner.key));
        // An error, a status and advice belong to the subject, however they are wrapped.
        const isPart = (inError && !(hasId && outer.inError)) || place.isAdvice || role?.[0] === 'status' || key === '';
        const further = isSubject ? STEP.pastValues : isPart ? STEP.pastEnvelope : step;
        yield* under(
          member,
          {
            ...place,
            inError: inError && !isSubject,
            hasRivals: key === '' ? outer.hasRivals : subjects > 1,
            depth: place.depth + further + (!isPart && BYSTANDER.test(words) ? STEP.bystander : 0),
          },
          level + 1,
        );
      }
    }
  }
  yield* under(root, { depth: 0, spread: 0, inError: false, isAdvice: false, hasRivals: false, path: [] }, 0);
}

/** `rank` is how many members of the same role came before it. */
function candidateOf(member: Member, words: string, role: RoleRow | undefined, place: Place, rank: number): Candidate {
  const judged = judge(
    { value: member.value.slice(0, JUDGED_CHARS), key: words, role: role?.[0], weight: role?.[1] ?? 0 },
    place,
  );
  // These belong to the call, wherever they are written.
  const isOfCall =
    role?.[0] === 'key' || role?.[0] === 'retry' || (role?.[0] === 'poll' && judged.kind === 'identifier');
  const distance = isOfCall
    ? 0
    : Math.min(place.depth, role?.[0] === 'step' ? STEP.pastValues : Infinity) +
      place.spread * (place.inError ? 0.3 : 1);
  const owner = place.item ?? place.path.at(-2) ?? '';
  const isAmbiguous =
    (distance >= STEP.pastSubject || place.hasRivals || place.item) &&
    owner !== 'headers' &&
    /^[\w.-]{1,30}$/.test(owner);
  const isIdle = owner === 'headers' && judged.weight <= OTHER_VALUE.madeUp && !role;
  return {
    ...judged,
    start: member.start,
    end: member.end,
    isField: true,
    text: isAmbiguous ? `[in ${owner}] ${member.written}` : member.written,
    weight: isIdle
      ? 0
      : judged.weight / (1 + distance * (judged.verdict && place.depth < 2 * OWN ? 0.35 : 0.7)) / (1 + rank / 50),
    // One item that was refused makes a partial failure.
    verdict: (place.inError ? place.depth : distance) <= OWN ? judged.verdict : undefined,
  };
}

/** A value with what its key says of it. */
interface Keyed {
  /** Its start. */
  readonly value: string;
  readonly key: string;
  readonly role: Role | undefined;
  readonly weight: number;
}

const isLink = (value: string): boolean => /^(?:https?:\/\/|\/\w)/.test(value);
const isPhrase = (value: string): boolean => /\w \w|[\u3040-\u9fff]/.test(value);
const isFlag = (value: string): boolean => /^(?:true|false)$/i.test(value);

function judge(keyed: Keyed, place: Place): Judgement {
  const { value, role, weight } = keyed;
  if (role === 'retry') return as('next-action', weight);
  if (role === 'key') return as('identifier', weight);
  if ((role !== 'id' && TIME.test(value)) || (role === 'aside' && isPhrase(value))) return as('context', 0);
  const isWord = !isPhrase(value) && !isLink(value) && role !== 'id' && !MADE_UP.test(value);
  if (place.inError && !isLink(value) && role !== 'aside' && role !== 'id') return ofError(keyed, place);
  if (role === 'status' || (isWord && (REFUSAL.test(value) || /^(?:ERROR|FAIL(?:ED|URE)?|Failure)$/.test(value))))
    return ofStatus(keyed);
  return isPhrase(value) && role !== 'id' ? ofPhrase(keyed, place) : ofWord(keyed, place);
}

function ofError({ value, key, role }: Keyed, { path }: Place): Judgement {
  // A flag inside an error says something else than the flag `error`.
  if (NO_ERROR.test(value) || (isFlag(value) && !/err|fail|ed$/.test(key)) || /^\s*(?:at |File )/.test(value))
    return as('context', 0);
  const verdict = CUT_OFF.test(value) || UNSETTLED_PHRASE.test(value) ? 'unknown' : 'failed';
  const isTelling =
    role || path.length < 2 || /^(?:field|param\w*|path|pointer|property|target|loc\w*|error\w*)$/.test(key);
  // An error may bring a whole log along.
  const isReason = isPhrase(value) && (!/logs?$/.test(key) || TROUBLE.test(value));
  return as('failure', isReason ? 1 : isTelling ? 0.72 : 0.5, verdict);
}

function ofStatus({ value, key, weight }: Keyed): Judgement {
  // A status of 0 is good news as often as bad.
  const isOff = /^false$/i.test(value) || (value === '0' && key !== 'status');
  if (isOff && /^(?:success|ok|done|status)$|approved$/.test(key))
    return as('context', 0.9, key === 'done' ? 'unknown' : 'failed');
  if (isFlag(value)) return as('context', 0.35);
  if (/^\d+$/.test(value))
    return /status|^code$/.test(key) ? ofCode(Number(value), weight) : as('context', 0.6 * weight);
  const isUnsettled = (!isPhrase(value) || value.length < 24 ? UNSETTLED_STATUS : UNSETTLED_PHRASE).test(value);
  if (isUnsettled || CUT_OFF.test(value)) return as('context', Math.max(weight, 0.8), 'unknown');
  if (!HARMLESS_STATUS.test(value) && (REFUSAL.test(value) || FAILED_STATUS.test(value)))
    return as(isPhrase(value) ? 'failure' : 'context', 0.95, 'failed');
  return { ...as('context', 0.8 * weight), isMessage: isPhrase(value) };
}

function ofPhrase({ value, role, weight }: Keyed, { isAdvice }: Place): Judgement {
  if (role === 'message') {
    // A few words are a status, spelt out.
    const isBrief = value.length <= BRIEF_CHARS;
    if (isBrief && REFUSAL.test(value)) return as('failure', 0.9, 'failed');
    const isUnsettled = UNSETTLED_PHRASE.test(value) || (isBrief && /\b(?:queued|pending)\b/i.test(value));
    const verdict = CUT_OFF.test(value) || isUnsettled ? 'unknown' : undefined;
    const grade = gradeOfValue(value, { meaning: 'message', inError: false });
    if (ADVICE.test(value) && grade < GRADE.trouble) return { ...as('next-action', 0.85, verdict), isMessage: true };
    if (verdict) return as('context', 0.85, verdict);
    if (grade >= GRADE.trouble) return as('failure', 0.9, grade === GRADE.label ? 'failed' : undefined);
    return { ...as('context', weight), isMessage: true };
  }
  if (isAdvice) return as('next-action', 0.85);
  // What people wrote into a record may hold any word.
  if (role === 'writing') return { ...as('context', weight), isMessage: true };
  return as('context', value.length <= OTHER_VALUE.chars ? OTHER_VALUE.plain : 0);
}

function ofWord({ value, key, role, weight }: Keyed, { isAdvice }: Place): Judgement {
  if (isFlag(value)) return as('context', /^f/i.test(value) && /ed$|^valid$/.test(key) ? 0.15 : 0);
  if (isLink(value)) {
    // A link with a signature or a token in it is the only way to go on.
    if (/[?&](?:[\w-]*(?:sig|signature|token)|upload_?id)=/i.test(value)) return as('next-action', 0.9);
    if (role === 'poll' || role === 'link') return as('identifier', isAdvice ? 0.72 : weight);
    if (role === 'step') return as('next-action', weight);
  }
  if (isAdvice) return as('next-action', /^(?:return|cancel|success)/.test(key) ? 0.3 : 0.72);
  if (role === 'aside' || (role === 'id' && value === '0')) return as('context', 0);
  if (role === 'id') return as('identifier', /\d/.test(value) || weight < 0.68 ? weight : 0.7 * weight);
  if (MADE_UP.test(value) && !isLink(value)) return as('identifier', OTHER_VALUE.madeUp);
  if (role === 'message' || role === 'writing') return as('context', 0.45);
  return as('context', value.length <= OTHER_VALUE.chars && value !== '0' ? OTHER_VALUE.plain : 0);
}

/** A status of HTTP. A gateway that gave up does not know how the call ended. */
export function ofCode(code: number, weight: number): Judgement {
  const isOpen = [202, 408, 502, 504, 524].includes(code);
  const verdict = isOpen ? 'unknown' : code >= 400 && code < 600 ? 'failed' : undefined;
  return as('context', verdict ? Math.min(1, Math.max(weight, 0.8)) : 0.6 * weight, verdict);
}
