// A handle lets its holder go on with one operation: a signed upload link, or the token of a checkout.
import type { Secret } from './rule.ts';

const OPERATION =
  'checkout|upload|download|payment|pay|purchase|order|transaction|approv(?:e|al)|confirm(?:ation)?|redirect|operation|task|job';
const NAMES_OPERATION = new RegExp(`(?<![a-z])(?:${OPERATION})s?(?![a-z])`);
/** Whoever holds one of these may do more than one thing. */
const GRANTS_ACCESS = /access|auth|api|refresh|bearer|login|session|reset|admin|private|oauth|ci[_-]|key|pass/i;
/** The parameters that make up the signature of a link to S3, Google Cloud Storage, Azure and their like. */
const OF_SIGNATURE = /^(?:x-(?:amz|goog)-[\w-]+|awsaccesskeyid|sig|signature)$/i;
const SIGNATURE = /(?:[?&;]|\\u0026)(?:sig|(?:x-amz-|x-goog-)?signature)=/i;
/** An upload form has those as fields, beside the policy that they sign. */
const FORM_FIELDS = [/signature\\*["']?:/i, /\bpolicy\\*["']?:/i];
const REACH = { link: 4096, name: 120 };

const inWords = (text: string): string => text.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();

/** `call` is the name of the tool or the command, which tells what a bare `token` is for. */
export function isHandle(text: string, { start, end, isHandle: isByForm }: Secret, call: string): boolean {
  const link =
    text
      .slice(Math.max(0, start - REACH.link), start)
      .split(/[\s"'<>]/)
      .at(-1) ?? '';
  const parameter = link.includes('?')
    ? /([\w-]{1,40})=$/.exec(link.slice(-41).replace('\\u0026', '&'))?.[1]
    : undefined;
  if (parameter && OF_SIGNATURE.test(parameter))
    return SIGNATURE.test(link + text.slice(end, end + REACH.link).split(/[\s"'<>]/, 1)[0]);

  const lead = text.slice(Math.max(0, start - REACH.name), start);
  const name = parameter ?? /([\w-]{1,60})[\\"':=> ]{1,12}$/.exec(lead)?.[1] ?? '';
  if (OF_SIGNATURE.test(name)) {
    const around = text.slice(Math.max(0, start - REACH.link), end + REACH.link);
    if (FORM_FIELDS.every((field) => field.test(around))) return true;
  }
  if (isByForm === false) return false;
  // The secret of one payment starts with that payment's id.
  if (/^client_?secret$/i.test(name)) return /^[a-z]{2,5}_\w+_secret_/.test(text.slice(start, end));
  if (!/token$/i.test(name) || GRANTS_ACCESS.test(name) || (/^[A-Z_]+$/.test(name) && name.includes('_'))) return false;
  if (NAMES_OPERATION.test(inWords(name))) return true;
  const about = parameter ? link.replace(/^.*?\/\/[^/]*/, '') : `${call} ${lead}`;
  return (
    (parameter !== undefined || /^token$/i.test(name)) &&
    NAMES_OPERATION.test(inWords(about)) &&
    !/login|auth|reset|session/i.test(about)
  );
}
