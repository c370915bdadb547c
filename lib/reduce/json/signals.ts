import type { Field } from './field.ts';
import { isStatusLike, isTelling } from './keys.ts';
import type { Entry } from './tally.ts';
import { GRADE, WEIGHTS } from './weights.ts';

export type Reason = 'keep' | 'paging' | 'failure' | 'odd' | 'typical' | 'structure' | 'related' | 'head' | 'tail';

/** Something that makes values worth showing, and where the first of them are. */
export interface Trait {
  readonly reason: Reason;
  readonly worth: number;
  readonly field: Field;
  readonly spots: readonly number[];
  /** How many values have it, those without a spot too. */
  readonly count: number;
  /** Set for a value, such as a rule's code, that sorts the failures of a report and need not be one itself. */
  readonly isKind?: boolean;
}

type Signal = (field: Field, parent: Field | undefined) => Trait[];

const { clue } = WEIGHTS;
/** A key or value is rare when at most this share of the records have it. */
const RARE_SHARE = 0.2;
const COMMON_SHARE = 0.1;
const MOST_KINDS = { words: 8, phrases: 40 } as const;
const FEW_NUMBERS = 4;

const traitOf = (
  field: Field,
  { spots, count }: Pick<Entry, 'spots' | 'count'>,
  reason: Reason,
  worth: number,
): Trait => ({
  reason,
  worth,
  field,
  spots,
  count,
});

/** Failure words, error fields with something in them, and bad status and exit codes. */
export const failures: Signal = (field) => {
  const graded = entriesOf(field).filter(({ grade }) => grade > GRADE.none);
  const troubled = graded.reduce((sum, { grade, count }) => sum + (grade < GRADE.failure ? count : 0), 0);
  return graded.map((entry) => {
    if (entry.grade === GRADE.failure) return traitOf(field, entry, 'failure', clue.failure);
    // What many records say, such as an issue that quotes an error, sets none of them apart.
    const alike = field.role === 'message' ? entry.count : troubled;
    const isCommon = !isStatusLike(field.role) && alike > 3 && alike > COMMON_SHARE * field.count;
    return traitOf(field, entry, 'odd', isCommon ? clue.commonTrouble : worthOfTrouble(field, entry));
  });
};

function worthOfTrouble({ role }: Field, { grade }: Entry): number {
  if (grade === GRADE.tally) return clue.tally;
  return isTelling(role) ? clue.trouble : clue.strayTrouble;
}

/** Totals and the way to the next page, which stand once in a document. */
export const paging: Signal = (field) =>
  field.role === 'paging' && field.count === 1 && field.objects + field.arrays === 0
    ? [traitOf(field, { spots: field.firstSpots, count: 1 }, 'paging', clue.paging)]
    : [];

/** Values and shapes that are far rarer than the field's usual ones. The more of them, the less each says. */
export const rareValues: Signal = (field) => {
  const entries = entriesOf(field);
  const usual = usualCount(field);
  const isRare = ({ count, kind }: Entry): boolean =>
    count <= RARE_SHARE * field.count && (4 * count <= usual || (kind === 'blank' && 20 * count <= field.count));
  // The ends of a range of measurements are rare too, and are left to `outliers`.
  const isMeasure =
    field.spread && !isStatusLike(field.role) && entries.length > FEW_NUMBERS && usual < (1 - RARE_SHARE) * field.count;
  const rare = entries.filter((entry) => isRare(entry) && !(isMeasure && entry.kind === 'word'));
  return rare.map((entry) => {
    const crowd = isTelling(field.role) ? rare.length ** 0.15 : rare.length ** 0.4;
    const scarcity = 20 * entry.count <= field.count ? 1 : 0.8;
    return traitOf(field, entry, 'odd', (worthOfRare(field, entry) * scarcity) / crowd);
  });
};

function worthOfRare({ role }: Field, { kind }: Entry): number {
  if (isStatusLike(role)) return clue.rareStatus;
  if (role === 'message') return clue.rareMessage;
  return kind === 'shape' || role === 'time' || role === 'place' ? clue.rareShape : clue.rareValue;
}

/** How often the value of a middling record occurs. Values that the table had no room for count as unique. */
function usualCount(field: Field): number {
  let reached = 0;
  for (const { count } of entriesOf(field).sort((a, b) => b.count - a.count)) {
    reached += count;
    if (2 * reached > field.count) return count;
  }
  return 1;
}

export const rareKeys: Signal = (field, parent) => {
  if (!parent || field.key === '' || parent.isMap || field.count > RARE_SHARE * parent.objects) return [];
  const rivals = [...parent.named.values()].filter(({ count }) => count <= RARE_SHARE * parent.objects).length;
  return [traitOf(field, { spots: field.firstSpots, count: field.count }, 'odd', clue.rareKey / rivals ** 0.25)];
};

export const outliers: Signal = (field) =>
  (field.spread?.outliers() ?? [])
    .filter((spots) => spots.length > 0)
    .map((spots) => traitOf(field, { spots, count: spots.length }, 'odd', clue.outlier));

/** One record for each usual status and message, so that no kind of record goes unseen. */
export const kinds: Signal = (field) => {
  const entries = entriesOf(field).filter(({ count, kind }) => count > 1 && (kind === 'word' || kind === 'phrase'));
  const most = MOST_KINDS[entries.some(({ kind }) => kind === 'phrase') ? 'phrases' : 'words'];
  if (entries.length > most || !isTelling(field.role)) return [];
  return entries.map(({ spots, count }) =>
    traitOf(field, { spots: spots.slice(0, 1), count }, 'typical', clue.commonStatus),
  );
};

function entriesOf(field: Field): Entry[] {
  return [...field.tally.entries.values()];
}

/** The traits of a field and of all below it. */
export function traitsOf(field: Field, parent?: Field): Trait[] {
  const own = [failures, paging, rareValues, rareKeys, outliers, kinds].flatMap((signal) => signal(field, parent));
  return [...own, ...field.children.flatMap((child) => traitsOf(child, field))];
}
