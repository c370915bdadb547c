// Finds what stands out in a profile: failures, totals, rare values and keys, and numbers far from the rest.
import type { Field } from './fields.ts';
import { describesOutcome, findingPartOf, isStatusLike } from './keys.ts';
import type { Profile } from './profile.ts';
import type { ValueGroup } from './values.ts';
import { GRADE, SCORES } from './weights.ts';

export type Reason =
  'keep' | 'query' | 'paging' | 'failure' | 'odd' | 'typical' | 'structure' | 'related' | 'head' | 'tail';

/** Values of one field that are worth showing for the same reason, with the offsets of the first few. */
export interface Highlight {
  readonly reason: Reason;
  readonly score: number;
  readonly field: Field;
  readonly offsets: readonly number[];
  /** How many such values there are in all. */
  readonly count: number;
  /** Set for a value, such as a rule's code, that tells one kind of failure from another. */
  readonly isKind?: boolean;
}

type Occurrences = Pick<ValueGroup, 'offsets' | 'count'>;
type Detector = (field: Field, parent: Field | undefined) => Highlight[];

const { highlight: SCORE } = SCORES;
/** A key or value is rare when at most this share of the records have it. */
const RARE_SHARE = 0.2;
const COMMON_SHARE = 0.1;
const MOST_KINDS = { words: 8, phrases: 40 } as const;
const FEW_NUMBERS = 4;
const MOST_EXAMPLES_IN_ALL = 3000;
const EXAMPLES = 4;
/** Even when highlights are many, each has this many values to choose from. */
const FEWEST_OFFSETS = 2;

function highlightOf(field: Field, { offsets, count }: Occurrences, reason: Reason, score: number): Highlight {
  return { reason, score, field, offsets, count };
}

/** The best highlights of a profile, with no more offsets than are worth finding. */
export function bestHighlightsOf(profile: Profile): Highlight[] {
  const { keptOffsets: offsets, root: field } = profile;
  const wanted = highlightOf(field, { offsets, count: offsets.length }, 'keep', SCORE.keep);
  const highlights = withKindsOfFailure(highlightsOf(field), field).filter(({ score }) => score >= SCORES.floor);
  let left = MOST_EXAMPLES_IN_ALL;
  const best = highlights
    .sort((a, b) => b.score - a.score)
    .map((highlight, rank) => {
      const most = rank < MOST_EXAMPLES_IN_ALL / FEWEST_OFFSETS ? Math.max(FEWEST_OFFSETS, left) : 0;
      left -= highlight.offsets.length;
      return { ...highlight, offsets: highlight.offsets.slice(0, Math.min(most, mostExamplesOf(highlight))) };
    });
  return [wanted, ...best];
}

/** Each record in an unusual state may need to be acted on. For other highlights a few make the point. */
function mostExamplesOf({ reason, field }: Highlight): number {
  return reason === 'failure' || isStatusLike(field.meaning) ? Number.POSITIVE_INFINITY : EXAMPLES;
}

export function sortedOffsetsOf(highlights: readonly Pick<Highlight, 'offsets'>[]): number[] {
  return highlights.flatMap(({ offsets }) => offsets).sort((a, b) => a - b);
}

/** Failure words, error fields with something in them, and bad status and exit codes. */
export const failures: Detector = (field) => {
  const graded = groupsOf(field).filter(({ grade }) => grade > GRADE.none);
  const troubled = graded.reduce((sum, { grade, count }) => sum + (grade < GRADE.failure ? count : 0), 0);
  return graded.map((group) => {
    if (group.grade === GRADE.failure) return highlightOf(field, group, 'failure', SCORE.failure);
    // Words of trouble that many records share, as issues that quote errors do, set none of them apart.
    const alike = field.meaning === 'message' ? group.count : troubled;
    const isCommon = !isStatusLike(field.meaning) && alike > 3 && alike > COMMON_SHARE * field.count;
    return highlightOf(field, group, 'odd', isCommon ? SCORE.commonTrouble : scoreOfTrouble(field, group));
  });
};

function scoreOfTrouble({ meaning }: Field, { grade }: ValueGroup): number {
  if (grade === GRADE.tally) return SCORE.tally;
  return describesOutcome(meaning) ? SCORE.trouble : SCORE.strayTrouble;
}

/** Totals and the way to the next page, which stand once in a document. */
export const paging: Detector = (field) =>
  field.meaning === 'paging' && field.count === 1 && field.objects + field.arrays === 0
    ? [highlightOf(field, firstOf(field), 'paging', SCORE.paging)]
    : [];

/** Values and shapes that are far rarer than the field's usual ones. The more of them, the less each says. */
export const rareValues: Detector = (field) => {
  const groups = groupsOf(field);
  const usual = usualCount(field);
  const isRare = ({ count, kind }: ValueGroup): boolean =>
    count <= RARE_SHARE * field.count && (4 * count <= usual || (kind === 'blank' && 20 * count <= field.count));
  // The ends of a range of measurements are rare too, and are left to `outliers`.
  const isVaried = groups.length > FEW_NUMBERS && usual < (1 - RARE_SHARE) * field.count;
  const isMeasure = field.numbers && !isStatusLike(field.meaning) && isVaried;
  const rare = groups.filter((group) => isRare(group) && !(isMeasure && group.kind === 'word'));
  return rare.map((group) => {
    const crowd = describesOutcome(field.meaning) ? rare.length ** 0.15 : rare.length ** 0.4;
    const scarcity = 20 * group.count <= field.count ? 1 : 0.8;
    return highlightOf(field, group, 'odd', (scoreOfRare(field, group) * scarcity) / crowd);
  });
};

function scoreOfRare({ meaning }: Field, { kind }: ValueGroup): number {
  if (isStatusLike(meaning)) return SCORE.rareStatus;
  if (meaning === 'message') return SCORE.rareMessage;
  return kind === 'shape' || meaning === 'time' || meaning === 'place' ? SCORE.rareShape : SCORE.rareValue;
}

/** How often the median record's value occurs. Values that the table had no room for count as unique. */
function usualCount(field: Field): number {
  let reached = 0;
  for (const { count } of groupsOf(field).sort((a, b) => b.count - a.count)) {
    reached += count;
    if (2 * reached > field.count) return count;
  }
  return 1;
}

export const rareKeys: Detector = (field, parent) => {
  if (!parent || field.key === '' || parent.isMap || field.count > RARE_SHARE * parent.objects) return [];
  const rivals = [...parent.named.values()].filter(({ count }) => count <= RARE_SHARE * parent.objects).length;
  return [highlightOf(field, firstOf(field), 'odd', SCORE.rareKey / rivals ** 0.25)];
};

export const outliers: Detector = (field) =>
  (field.numbers?.outliers() ?? [])
    .filter((offsets) => offsets.length > 0)
    .map((offsets) => highlightOf(field, { offsets, count: offsets.length }, 'odd', SCORE.outlier));

/** One record for each usual status and message, so that no kind of record goes unseen. */
export const kinds: Detector = (field) => {
  const groups = valuesOf(field).filter(({ count }) => count > 1);
  const most = MOST_KINDS[groups.some(({ kind }) => kind === 'phrase') ? 'phrases' : 'words'];
  if (groups.length > most || !describesOutcome(field.meaning)) return [];
  return groups.map(({ offsets, count }) =>
    highlightOf(field, { offsets: offsets.slice(0, 1), count }, 'typical', SCORE.commonStatus),
  );
};

const groupsOf = (field: Field): ValueGroup[] => [...field.values.groups.values()];
const firstOf = ({ firstOffsets, count }: Field): Occurrences => ({ offsets: firstOffsets, count });

function highlightsOf(field: Field, parent?: Field): Highlight[] {
  const own = [failures, paging, rareValues, rareKeys, outliers, kinds].flatMap((detector) => detector(field, parent));
  return [...own, ...field.children.flatMap((child) => highlightsOf(child, field))];
}

// A report is a list in which most records are failures. That a record failed then says little, and its kind says more.
const FEWEST_RECORDS = 8;
/** A field of kinds has at most this many distinct values per record. `named` is for a key such as `rule`. */
const MOST_VARIED = { named: 0.8, unnamed: 0.3 } as const;

/** Adds a highlight for each kind of failure in a report, and lowers the score of merely having failed. */
function withKindsOfFailure(highlights: readonly Highlight[], root: Field): Highlight[] {
  const reports = [root, ...recordFieldsIn(root)].filter(isReport).map(ownFieldsOf);
  const sorted = reports.map((fields) => ({ fields, kinds: kindFieldsAmong(fields) }));
  const crowded = new Set(sorted.flatMap(({ fields, kinds }) => (kinds.length > 0 ? fields : [])));
  const rescored = (old: Highlight): Highlight =>
    old.reason === 'failure' && crowded.has(old.field) ? { ...old, score: scoreInReport(old) } : old;
  return [...highlights.map(rescored), ...sorted.flatMap(({ kinds }) => kinds).flatMap(kindHighlightsOf)];
}

/** A rare state, such as one `fatal` among errors, still marks its record out. */
function scoreInReport({ field, count, score }: Highlight): number {
  if (2 * count > field.count) return SCORES.report.shared;
  return isWording(field) ? SCORES.report.wording : score;
}

function kindHighlightsOf(field: Field): Highlight[] {
  const { kind, rarity } = SCORES.report;
  return valuesOf(field).map((group) => ({
    ...highlightOf(field, group, 'failure', kind + rarity / Math.sqrt(group.count)),
    isKind: true,
  }));
}

function recordFieldsIn(field: Field): Field[] {
  return field.children.flatMap((child) => {
    const isRecord = child === field.items || (field.isMap && child === field.unnamed);
    return isRecord ? [child, ...recordFieldsIn(child)] : recordFieldsIn(child);
  });
}

/** The fields that stand at most once in a record. */
function ownFieldsOf(record: Field): Field[] {
  return [...record.named.values()].flatMap((field) => [field, ...ownFieldsOf(field)]);
}

function isReport(record: Field): boolean {
  const { objects } = record;
  return objects >= FEWEST_RECORDS && ownFieldsOf(record).some((field) => 2 * total(failuresOf(field)) > objects);
}

/** What tells kinds of failure apart: a code or rule, else the error's text, else any text with few values. */
function kindFieldsAmong(fields: readonly Field[]): Field[] {
  const named = fields.filter((field) => findingPartOf(field.key) === 'kind' && hasFewValues(field, MOST_VARIED.named));
  if (named.length > 0) return named;
  const errors = fields.filter((field) => isWording(field) && failuresOf(field).length > 1);
  const isText = (field: Field): boolean =>
    !field.numbers && field.meaning !== 'time' && !findingPartOf(field.key) && failuresOf(field).length === 0;
  const others = errors.length > 0 ? errors : fields.filter(isText);
  return others.filter((field) => hasFewValues(field, MOST_VARIED.unnamed));
}

/** A table that counts under half of its field's values has overflowed. */
function hasFewValues(field: Field, share: number): boolean {
  const values = valuesOf(field);
  return values.length > 1 && values.length <= share * total(values) && 2 * total(values) > field.count;
}

const isWording = ({ meaning }: Field): boolean => meaning === 'error' || meaning === 'message';
const total = (groups: readonly ValueGroup[]): number => groups.reduce((sum, { count }) => sum + count, 0);
const failuresOf = (field: Field): ValueGroup[] => valuesOf(field).filter(({ grade }) => grade === GRADE.failure);
const valuesOf = (field: Field): ValueGroup[] => groupsOf(field).filter(isFilled);
const isFilled = ({ kind }: ValueGroup): boolean => kind === 'word' || kind === 'phrase';
