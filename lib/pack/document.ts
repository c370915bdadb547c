import * as v from 'valibot';
import { badOption, CompressorError } from '../base/errors.ts';
import { hashOf } from '../base/hash.ts';
import { shortRef } from '../base/ref.ts';
import { isOneSafeLine } from './escape.ts';
import type { PackDocument, ResultStatus, Section, SectionKind } from './types.ts';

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
  // Python writes null for what is absent, and Go an empty string.
  sourceHash: v.nullish(text),
  pointer: v.nullish(text),
});

const result = objectOf({
  id: label,
  tool: label,
  status: v.optional(
    v.pipe(
      v.nullable(v.picklist([...STATUSES, ''], oneOf(STATUSES).message)),
      v.transform((status) => status || undefined),
    ),
  ),
  sections: v.nullish(v.array(section, 'an array')),
});

export const documentSchema = objectOf({
  $schema: v.optional(text),
  schemaVersion: v.literal('1', 'the string "1"'),
  results: v.nullable(v.array(result, 'an array'), () => []),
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

const REQUIRED_KINDS: readonly SectionKind[] = ['failure', 'identifier', 'next-action'];
const SOURCE_HASH = /^[a-z0-9][\w-]{0,31}:[0-9a-f]{8,128}$/i;
/** From the root, a home folder, a drive or a URL scheme. A leading space could hide any of them. */
const NOT_RELATIVE = /^(?:[\s/\\~]|[a-z][a-z0-9+.-]*:)/i;
/** A `..` step, also as a URL would spell it. */
const STEPS_UP = /(?:^|[/\\]|%2f|%5c)(?:\.|%2e){2} *(?:$|[/\\]|%2f|%5c)/i;

/** A section, with what the document's rules make of it. */
export interface CheckedSection {
  readonly result: CheckedResult;
  /** Its JSON pointer. */
  readonly path: string;
  readonly section: Section;
  readonly isRequired: boolean;
  /** The section's own, unless it is malformed. */
  readonly sourceHash: string | undefined;
  /** The section's own, unless it is invalid. */
  readonly pointer: string | undefined;
}

/** A result, with its defaults filled in. */
export interface CheckedResult {
  /** Its JSON pointer. */
  readonly path: string;
  readonly id: string;
  readonly tool: string;
  readonly status: ResultStatus;
  readonly parts: readonly CheckedSection[];
  readonly isMissing?: boolean;
}

/** An id that is expected and missing gets a result whose outcome is unknown, so that the summary shows it. */
export function outlineOf(document: PackDocument, expected: readonly string[] = []): CheckedResult[] {
  const results = document.results.map(({ id, tool, status = 'unknown', sections }, index) => {
    const parts: CheckedSection[] = [];
    const result = { path: `/results/${index}`, id, tool, status, parts };
    for (const section of sections ?? []) parts.push(partOf(result, section, parts.length));
    return result;
  });
  const missing = [...new Set(expected)].filter((id) => !results.some((result) => result.id === id));
  return [
    ...results,
    ...missing.map(
      (id): CheckedResult => ({
        path: '/results',
        id,
        tool: '(missing)',
        status: 'unknown',
        parts: [],
        isMissing: true,
      }),
    ),
  ];
}

function partOf(result: CheckedResult, section: Section, index: number): CheckedSection {
  const { kind, priority } = section;
  const [sourceHash, pointer] = [section.sourceHash ?? '', section.pointer ?? ''];
  return {
    result,
    path: `${result.path}/sections/${index}`,
    section,
    isRequired: priority === 0 || REQUIRED_KINDS.includes(kind),
    sourceHash: SOURCE_HASH.test(sourceHash) ? sourceHash : undefined,
    pointer: isPointer(pointer) ? pointer : undefined,
  };
}

export function verdictOf(results: readonly CheckedResult[]): ResultStatus {
  const worstFirst = ['failed', 'unknown', 'succeeded'] as const;
  return worstFirst.find((status) => results.some((result) => result.status === status)) ?? 'unknown';
}

/** We never follow a pointer, but the summary's reader may, so it must not lead out of their folder. */
function isPointer(pointer: string): boolean {
  return pointer !== '' && isOneSafeLine(pointer) && !NOT_RELATIVE.test(pointer) && !STEPS_UP.test(pointer);
}

/** The text of the section whose declared or computed hash is `ref`. It may be given in its short form. */
export function findSectionText(document: unknown, ref: string): string {
  if (!SOURCE_HASH.test(ref)) throw badOption('a hash is algorithm:hex, with 8 to 128 digits', 'ref');
  const texts = sectionTextsOf(parseDocument(document), ref);
  const [text] = texts;
  if (text !== undefined && texts.length === 1) return text;
  const found =
    text === undefined ? 'is unknown: it names no text' : `is ambiguous: it names ${texts.length} different texts`;
  throw new CompressorError('REF_UNKNOWN', `${ref} ${found} in the document`);
}

/** The different texts that `ref` names. */
export function sectionTextsOf({ results }: PackDocument, ref: string): string[] {
  const wanted = ref.toLowerCase();
  const isWanted = (hash: string): boolean => hash === wanted || shortRef(hash) === wanted;
  const texts = new Set<string>();
  for (const { text, sourceHash } of results.flatMap(({ sections }) => sections ?? [])) {
    if (text === undefined) continue;
    const isDeclared = sourceHash && SOURCE_HASH.test(sourceHash) && isWanted(sourceHash.toLowerCase());
    if (isDeclared || (wanted.startsWith('sha256:') && isWanted(hashOf(text)))) texts.add(text);
  }
  return [...texts];
}
