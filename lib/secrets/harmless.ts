// Values that are no secret, whatever their name says. A false mask destroys text that no restore brings back.

const PLACEHOLDERS = [
  /\[masked/,
  // ${TOKEN}, $(cat file), $DB_PASSWORD, %TOKEN%, %s, {{ token }}
  /^(?:\$+[{(]|\$[A-Z_][A-Z\d_]*$|\$(?:env:)?[a-z_][A-Za-z_]*$|%\w+%$|%[sv(]|[#{]\{)/,
  // <your key>
  /^[<([{](?:.*[>)\]}]|[A-Za-z_ .-]*)$/,
  // YAML's !vault and *anchor
  /^![a-z]+$|^\*[a-z]+[_-][a-z_-]+$/,
  // ****, abc…, github_pat_xxxx
  /^(?:[Xx*#•_-]+|\W+)$|\*{3}|\.{3}|…|^[A-Za-z_-]+[_-][Xx]{3,}$/,
  /^(?:your|insert|replace)[ _-][a-z _-]*$|^_*(?:redacted|masked|hidden|filtered|placeholder|change_?me)_*(?:$|\/)/i,
  // As examples and tests have them: user:pass@host, mypassword, test-key
  /^(?:(?:my|some|test|dummy|fake|example|sample|new|old)[_:-]?)?(?:pass|passw(?:or)?d|pwd|(?:api[_-]?)?key|token)$/i,
];

/** Where a secret is kept or comes from. */
const LOCATIONS = [
  // /run/secrets/db, /Users/dev/shop, ./key
  /^[~.]{0,2}\/(?:[a-z_.][a-z\d_.-]*|[A-Z][a-z]{4,})(?:\/|$)/,
  // C:\keys, https://vault, arn:aws:…
  /^(?:[A-Za-z]:[\\/]|[a-z]+:\/\/|[au]rn:)/,
  // certs/server.key
  /^[a-z][a-z\d_./-]*\.(?:pem|key|p12|pfx|jks|txt|json|ya?ml|html?|[jt]sx?|py)$/,
  // auth/resetPassword
  /^@{0,2}[a-z][a-z_-]+(?:\/[A-Za-z](?:[a-z_-]|[A-Z][a-z]{2})+)+$/,
  // !op read vault/item
  /^![a-z][\w-]* [a-z-]/,
];

const FIGURES = [
  // A version or a range of them, a decimal, an address: ^4.0.10, 2.x, 1.2.0-beta.1, 1.15
  /^(?:[\^~v]|[<>]?= ?|[<>])?\d{1,4}(?:\.(?:\d{1,4}|[x*])){1,3}(?:-[a-z]+[.\d]*)?(?:$| |\(@?[a-z])/,
  // What else a manifest has for a package: workspace:*, npm:other@1
  /^(?:workspace|npm|file|link|catalog|github):/,
  // A measure: 0.53s, 120ms, 87%
  /^\d{1,4}(?:\.\d{1,9})? ?(?:[mµun]?s|min|sec|[mhd%]|[kKMG]i?B)$/,
  // A duration: 1m30s, 00:00:03
  /^(?:\d{1,3}[hm]){1,2}[\d.]{1,6}[ms]$|^\d\d?(?::\d\d){1,2}(?:\.\d+)?$/,
  // A date: 2026-03-01T12:00:00Z
  /^\d{4}-\d\d-\d\d(?:$|[T ]\d\d:)/,
];

const NOT_SECRETS = [...PLACEHOLDERS, ...LOCATIONS, ...FIGURES];

export const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** What stands after `password:` in a type or a setting. */
const SETTING_WORDS = setOf(`null nil none undefined true false yes string str bytes text varchar number bool boolean
  any unknown object optional unset expected changed unchanged updated accepted success passed skipped enabled disabled
  provided present default prompt option options flag argument latest next beta canary hashed encrypted plaintext bcrypt scrypt
  argon2 scram-sha-256 compat`);
/** What a check says of a password, alone or in a code such as `too_short` or `validation.required`. */
const VERDICT_WORDS = setOf(`required missing empty blank invalid incorrect wrong expired denied failed failure error
  errors validation mismatch too weak length minlength maxlength`);
/** The label of a password field in other languages. */
const LABELS = setOf(`passwort kennwort contraseña senha wachtwoord lösenord passord adgangskode salasana hasło heslo
  jelszó parola şifre lozinka geslo пароль password palavra-passe slaptažodis parool κωδικός`);
const ENGLISH =
  /(?:^| )(?:is|are|was|must|should|can|cannot|can't|not|no|the|this|your|to|of|too|has|does|enter|invalid|required|password)(?: |$)/i;

/** Whether a value stands in for a secret, says where one is, or is a plain figure. */
export const isStandIn = (value: string): boolean => NOT_SECRETS.some((pattern) => pattern.test(value));

/** Whether a value is a stand-in, or words about a secret. */
export function isHarmless(value: string): boolean {
  if (isStandIn(value)) return true;
  // A label may end in `:` or `*`, and a type in `!` or `?`.
  const lowerCase = value.toLowerCase().replace(/[:*?]$|(?<=string)!$/, '');
  if (namesSecret(value) || SETTING_WORDS.has(lowerCase) || lowerCase.split(' ').some((word) => LABELS.has(word)))
    return true;
  if (value.includes(' ')) return ENGLISH.test(value);
  return /^[A-Za-z_.-]+$/.test(value) && wordsOf(value).some((part) => VERDICT_WORDS.has(part));
}

const SECRET_WORDS = setOf('password passwd passphrase secret token key');

/** A name for a secret, as a constant, a header, a selector or a test has it: `x-api-key`, `accessToken`, `#password`. */
function namesSecret(value: string): boolean {
  if (!/^[A-Za-z_./:#=[\]\\-]+$/.test(value) || !/^[a-z]+[A-Z]|[^A-Za-z]/.test(value)) return false;
  return isWords(value.replace(/[#=[\]\\]/g, ' ')) && wordsOf(value).some((word) => SECRET_WORDS.has(word));
}

/** Hebrew to Thai, kana and Han, and Hangul: scripts with no capitals, in which people seldom type a password. */
const CASELESS = /[\u0590-\u0e7f\u3040-\u9fff\uac00-\ud7af]{2}/;

/** Text for people in any language: `Passwort vergessen?`, `Mot de passe`, `パスワード`. */
export function isMessage(value: string): boolean {
  if (CASELESS.test(value)) return !/\d{3}/.test(value);
  const [first = '', ...others] = value.split(' ');
  if (others.length === 0 || /[A-Za-z]\d|\d[A-Za-z]/.test(value)) return false;
  const startsSmall = (word: string): boolean => word.charAt(0) !== word.charAt(0).toUpperCase();
  return /[.?:]$/.test(value) || (!startsSmall(first) && others.some(startsSmall));
}

/** The words of a name, in lower case: `forgotPassword`, `RESET_PASSWORD`. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

const EXPRESSIONS = [
  /^[-=<([{]|^![a-z]+[A-Z][A-Za-z]*$|^\/\^|^:[a-z]+:/,
  // A pattern, and a member of a Perl hash
  /^\/[^[]*\[.*\/[gimsu]*$|^\$[\w:]+->[{[]/,
  /^[&*@!]?[A-Za-z_$][\w$]*(?:(?:\??\.#?|::|->)[A-Za-z_$][\w$]*)*!?[([<{]/,
  /^[&*@$]?[A-Za-z_$]+\d?(?:(?:\??\.#?|::|->)[A-Za-z_$]+\d{0,2})+[!?]?$/,
];

/** A literal in brackets, a negation, a call, an index or a path of names, as source code has them. */
export function isExpression(value: string): boolean {
  return EXPRESSIONS.some((pattern) => pattern.test(value));
}

const NOT_A_WORD =
  /(?:^|[\s_./:-])(?!(?:[A-Z]{0,15}|[A-Za-z][a-z]{0,14}(?:[A-Z][a-z]{2,14}|(?:By|To|Of|Id)(?![a-z]))*)\d{0,4}(?:[\s_./:-]|$)|\d{5,8}(?:[\s_./:-]|$))/;

/** Made of words and small numbers, as names are: `db-tls-2`, `getAccessToken`, `T_STRING`, `PROJ-12345`. */
export function isWords(value: string): boolean {
  return !NOT_A_WORD.test(value);
}

const IDS = [
  // The name that Kubernetes makes up for an object: default-token-x7k2p
  /^[a-z]{3,20}(?:-[a-z]{2,20}){0,5}-[a-z\d]{5,6}$/,
  // The path of a resource: projects/123456789012/secrets/db
  /^[a-z]{3,20}(?:\/[a-z\d_.-]{1,40}){2,}$/,
  // A key in a namespace: io.example/related-task
  /^[a-z]+(?:\.[a-z]+)+\/[a-z-]+$/,
  // The address of a coin's contract
  /^0x[\da-fA-F]{40}$/,
];

/** Whether a value names something. That decides where its own name says little, as `token` and `secret` do. */
export function isId(value: string): boolean {
  return isWords(value) || IDS.some((pattern) => pattern.test(value));
}
