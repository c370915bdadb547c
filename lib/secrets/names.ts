// What a name says of its value.
import { setOf, wordsOf } from './harmless.ts';
import { anyOf, once, PAGING_TOKEN } from './rule.ts';

export type Kind = 'password' | 'credential' | 'ambiguous';

export interface Meaning {
  readonly kind: Kind;
  /** The name up to the end of its telling word. */
  readonly head: string;
  /** Whether it goes on with words that we do not know, and so may name something else than the secret. */
  readonly isVague: boolean;
  /** Whether it is a plural, as `API_KEYS` is. That is vague too, as it may list the secrets' names. */
  readonly isPlural?: boolean;
}

/** `pass` and `pwd` mean a password after one of these, as in `db_pass`. */
export const PASS_OWNERS = 'db sql smtp mail redis admin root user auth store key ssh ftp proxy'.split(' ');

/** The first that matches decides. */
const NAMES = [
  ['harmless', new RegExp(`${PAGING_TOKEN}$`, 'i')],
  ['harmless', /(?:idempotency|request|client|creation|change|lock|cancel(?:lation)?|public[_-]?key)[_-]?token$/i],
  ['harmless', /(?:public|publishable|cache|gpg|primary|foreign|partition|sort|idempotency|object|s3)[_-]?key$/i],
  ['harmless', /(?:project|issue|ticket|routing|artifact|restore)[_-]?key$/i],
  ['password', /pass(?:word|wd|phrase)$/i],
  ['password', new RegExp(`${anyOf(PASS_OWNERS)}[_.-]?(?:pass|pwd)$`, 'i')],
  ['password', /^[Pp]wd$/],
  ['credential', /(?:api|access|secret|private|signing|encryption|master|account|auth|app)[_.-]?key(?:_base)?$/i],
  ['credential', /subscription[_.-]?key(?:_base)?$|(?:client|private)[_-]?key[_-]?data$/i],
  ['credential', /(?:api|access|auth|refresh|session|security|bearer|private|bot)[_.-]?token$/i],
  ['credential', /(?:client|app|api|jwt|webhook|signing|session|consumer)[_.-]?secret$/i],
  ['credential', /(?:^|_)(?:TOKEN|SECRET)$|^_auth$/],
  ['ambiguous', /(?:token|secret)$|^auth$/i],
  ['ambiguous', /^[A-Z][A-Z\d_]*_(?:KEY|PASS|PWD|AUTH)$/],
] as const;

/** The last telling word of a name, if other words or a number follow it. */
const GOES_ON = /^(.*(?:pass(?:word|wd|phrase)?|pwd|secret|token|key))(.+)$/i;

/** Words that say which of several secrets it is, or how it is written. */
const WHICH = once(() =>
  setOf(`prod production prd live stage staging stg dev development test testing qa uat sandbox preview demo local ci old
  new current previous prev next primary secondary backup fallback alt main replica admin root ro rw readonly v eu us
  value val string str raw plain plaintext b base hex enc encrypted confirm confirmation again repeat`),
);
/** Words that make it a fact about a secret: where it is, what sort it is, or a rule for it. */
const ABOUT = once(() =>
  setOf(`file files filename path dir directory location url uri endpoint host port arn ref name names id ids uid uuid
  guid sid type types kind format encoding version algorithm algorithms alg algo method mode scheme provider source
  store backend manager class encoder hasher length len size min max count limit rounds iterations cost strength policy
  pattern regex regexp rule rules ttl age lifetime timeout expiry expires expiration expire at date time days seconds
  changed updated created used usage required enabled disabled set valid status state error errors message msg label
  hint prompt placeholder title text description help field input param header prefix suffix env var command cmd stdin
  scope scopes issuer audience owner username email address contract symbol fingerprint thumbprint checksum sha
  digest hash etag index template selector namespace alias link public pub reset authentication last`),
);

function kindOf(name: string): Kind | 'harmless' | undefined {
  return NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

/** The same few names come again and again, as in the rows of a table. */
const known = new Map<string, Meaning | undefined>();
const MOST_KNOWN = 64;

/** Nothing, unless it is a secret's name. */
export function meaningOf(name: string): Meaning | undefined {
  if (known.size >= MOST_KNOWN) known.clear();
  if (!known.has(name)) known.set(name, readName(name));
  return known.get(name);
}

function readName(name: string): Meaning | undefined {
  if (/(?:password|secret|token|key)s$/i.test(name)) {
    const kind = kindOf(name.slice(0, -1));
    const isSure = kind === 'password' || kind === 'credential';
    return isSure ? { kind, head: name.slice(0, -1), isVague: true, isPlural: true } : undefined;
  }
  const [, head = name, tail = ''] = /key(?:_base|[_-]?data)$/i.test(name) ? [] : (GOES_ON.exec(name) ?? []);
  // `tokenizer` is one word, and `PASSWORD` is not `PASS` and more.
  const isWhole = !/^[\d_.-]/.test(tail) && !(/[a-z]$/.test(head) && /^[A-Z]/.test(tail));
  const words = isWhole ? [] : wordsOf(tail);
  // A password's hash can be cracked, so it is as secret as the password.
  const isHash = /password[_-]?(?:hash|digest)$/i.test(name);
  const isVague = !isHash && !words.every((word) => WHICH().has(word));
  // After a dot it is a file's extension or an object's member.
  if (isVague && (tail.includes('.') || words.some((word) => ABOUT().has(word)))) return undefined;
  const kind = kindOf(isWhole ? name : head);
  return kind && kind !== 'harmless' ? { kind, head: isWhole ? name : head, isVague } : undefined;
}
