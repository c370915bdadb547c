import * as v from 'valibot';
import { CompressorError } from '../base/errors.ts';
import type { PackDocument } from './types.ts';

export const STATUSES = ['succeeded', 'failed', 'unknown'] as const;
export const KINDS = ['failure', 'identifier', 'next-action', 'evidence', 'context'] as const;

/** Each schema's message completes "must be …". valibot's own messages would quote the document. */
const text = v.string('a string');
const LABEL = 'a string that is not empty';
const label = v.pipe(v.string(LABEL), v.minLength(1, LABEL));
const WHOLE = 'a whole number, 0 or more';
const priority = v.pipe(
  v.number(WHOLE),
  v.integer(WHOLE),
  v.minValue(0, WHOLE),
  v.maxValue(Number.MAX_SAFE_INTEGER, WHOLE),
);

function oneOf<const Values extends readonly string[]>(values: Values) {
  return v.picklist(values, `one of ${values.join(', ')}`);
}

/** valibot asks whether a key is `in` the entries, so with a prototype they would allow `constructor` and its like. */
function objectOf<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject<Entries, string>(Object.setPrototypeOf(entries, null), 'an object');
}

const section = objectOf({
  name: label,
  kind: oneOf(KINDS),
  priority,
  text: v.optional(text),
  sourceHash: v.optional(text),
  pointer: v.optional(text),
});

const result = objectOf({
  id: label,
  tool: label,
  status: v.optional(oneOf(STATUSES)),
  sections: v.optional(v.array(section, 'an array')),
});

export const documentSchema = objectOf({
  $schema: v.optional(text),
  schemaVersion: v.literal('1', 'the string "1"'),
  results: v.array(result, 'an array'),
});

/** The keys of the object that is reached by a path of this many steps. */
const KEYS_AT_DEPTH: Readonly<Record<number, v.ObjectEntries>> = {
  0: documentSchema.entries,
  2: result.entries,
  4: section.entries,
};
/** An unknown key is named only if it could be a slip of the pen. Anything else may be data, or a secret. */
const LIKE_A_KEY = /^[$_]{0,2}[A-Za-z][A-Za-z_-]{0,19}\d?$/;

/** A checked copy of a document, or an error that gives the JSON pointer of the first fault. */
export function parseDocument(input: unknown): PackDocument {
  const parsed = v.safeParse(documentSchema, input, { abortEarly: true });
  if (parsed.success) return parsed.output;

  const [{ path = [], message }] = parsed.issues;
  const steps = path.map((step) => step.key);
  const last = path.at(-1);
  if (last?.type === 'object' && last.origin === 'key') throw keyError(last.input, steps.slice(0, -1), last.key);
  throw errorAt(steps, `must be ${message}`);
}

/** An unknown key is reported before a missing one, because it is most often the missing one misspelt. */
function keyError(owner: object, steps: readonly unknown[], missingKey: string): CompressorError {
  if (Array.isArray(owner)) return errorAt(steps, 'must be an object');
  const allowed = Object.keys(KEYS_AT_DEPTH[steps.length] ?? {});
  const unknown = Object.keys(owner).find((key) => !allowed.includes(key));
  if (unknown === undefined) return errorAt([...steps, missingKey], 'is missing');
  const remedy = `the keys allowed there are ${allowed.join(', ')}`;
  return LIKE_A_KEY.test(unknown)
    ? errorAt([...steps, unknown], `is an unknown key; ${remedy}`)
    : errorAt(steps, `has an unknown key; ${remedy}`);
}

function errorAt(steps: readonly unknown[], fault: string): CompressorError {
  const pointer = steps.map((step) => `/${step}`).join('');
  const message = pointer ? `not a pack document: ${pointer} ${fault}` : `not a pack document: the top level ${fault}`;
  return new CompressorError('BAD_DOCUMENT', message, { pointer });
}
