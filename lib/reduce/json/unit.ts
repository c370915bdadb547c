import { comesWhole, messageOf, namesOf, pathTo, recordOf, statusOf } from './members.ts';
import { factsOf } from './reports.ts';
import type { Reason } from './signals.ts';
import type { Survey } from './survey.ts';
import { type Node, sizeOf } from './tree.ts';

export interface UnitLimits {
  readonly budget: number;
  readonly maxLineChars: number;
}

/** The share of the budget up to which a record of JSON Lines comes whole. */
const WHOLE_LINE = { asked: 1 / 2, other: 1 / 7 } as const;
/** Each value of a whole record is priced with all the others, so that time grows with the square of this. */
const LONGEST_WHOLE_LINE = 4096;

/**
 * All that must be shown with a value, parents first. A value never appears without the name and status of each record
 * around it, nor a record without its failure.
 */
export function unitOf(node: Node, reason: Reason | 'kind', { tree, failures }: Survey, limits: UnitLimits): Node[] {
  const { budget, maxLineChars } = limits;
  const lineChars = Math.min(
    maxLineChars,
    LONGEST_WHOLE_LINE,
    budget * WHOLE_LINE[reason === 'keep' ? 'asked' : 'other'],
  );
  const record = recordOf(node);
  const unit: Node[] = [];
  for (const outer of pathTo(node)) {
    const isLine = outer.parent?.kind === 'lines';
    if (isLine ? sizeOf(outer) <= lineChars : comesWhole(tree, outer, budget)) {
      unit.push(...tree.wholeOf(outer));
      break;
    }
    unit.push(outer);
    if (outer === record && reason === 'kind') unit.push(...factsOf(tree, record, budget));
    else if (outer.isItem) unit.push(...namesOf(tree, outer, outer === record ? 2 : 1), ...statusOf(tree, outer));
    if (isLine) unit.push(...messageOf(tree, outer));
  }
  if (record.isItem) unit.push(...(failures.get(record) ?? []).flatMap(pathTo));
  if (record.isItem && reason === 'failure' && node.parent) unit.push(...messageOf(tree, node.parent));
  return [...new Set(unit)];
}
