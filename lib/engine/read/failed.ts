// Which records say that they failed. JSON and listings both find theirs here.
import { byTurns } from '../../base/lists.ts';
import type { Column } from '../signals/columns.ts';
import { GRADE } from '../signals/grade.ts';
import type { Unit } from '../tree.ts';

/** So many values that tell of a failure are followed to their records. */
const MOST_FOLLOWED = 10_000;

export const TOO_MANY_FAILURES = 'too many failures to count';

export interface FailedRecords<U> {
  /** In order, each with the units that say that it failed. */
  readonly records: ReadonlyMap<U, readonly U[]>;
  readonly hasMore: boolean;
}

export function failedRecordsIn<U extends Unit>(
  columns: readonly Column[],
  at: (offset: number) => U | undefined,
  ownerOf: (unit: U) => U,
): FailedRecords<U> {
  const failing = columns.flatMap(({ values }) => values.filter(({ grade }) => grade === GRADE.label));
  // By turns, so that a flood of one failure hides no other.
  const offsets = byTurns(failing.map((value) => value.offsets.slice(0, MOST_FOLLOWED + 1)));
  const records = new Map<U, U[]>();
  for (const offset of offsets.slice(0, MOST_FOLLOWED).sort((a, b) => a - b)) {
    const unit = at(offset);
    if (!unit) continue;
    const owner = ownerOf(unit);
    const units = records.get(owner) ?? [];
    if (units.at(-1) !== unit) units.push(unit);
    records.set(owner, units);
  }
  return { records, hasMore: offsets.length > MOST_FOLLOWED };
}
