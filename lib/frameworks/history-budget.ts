import { runsOf } from '../base/lists.ts';

/** The forms of a result, from the longest: as first sent; outcome, failure lines and ref; the ref; an ellipsis. */
const FORMS = ['first', 'packed', 'bare', 'elided'] as const;
export type Form = (typeof FORMS)[number];

/** Packing goes on until the history is this share of the budget, which buys many steps with no further edit. */
const PACKED_SHARE = 1 / 4;
/** Once packed results alone take more than this share, edits would come every few steps. */
const CROWDED_SHARE = 3 / 5;
/** Crowding is cleared down to this share. */
const CLEARED_SHARE = 1 / 3;
/** One result may take this share, so that it always fits beside a history that was cleared. */
export const RESULT_SHARE = 1 / 2;
/** The pace that edits should keep on average. While they are ahead of it, new results get a smaller allowance. */
const STEPS_PER_EDIT = 10;
/** Holds a header and the top failure lines. An early edit is better than a result that says less. */
const LEAST_ALLOWANCE = 400;

export interface Shrinkable {
  readonly step: number;
  /** `allowance` lowers the budget of the first form. */
  textAs(form: Form, allowance?: number): Promise<string>;
}

interface Placed {
  readonly result: Shrinkable;
  form: Form;
  text: string;
}

/**
 * The text of each result under one budget. The conversation is replayed from its first step, so the outcome depends
 * on the history alone: it is the same after a restart, and changes only at a step that passes the budget.
 */
export async function fitHistory(results: readonly Shrinkable[], budget: number): Promise<string[]> {
  const placed: Placed[] = [];
  let [total, edits] = [0, 0];
  for (const [index, step] of [...runsOf(results, (result) => result.step)].entries()) {
    const stepsToWait = edits * STEPS_PER_EDIT - index;
    const share = Math.floor((budget - total) / stepsToWait / step.length);
    const allowance = stepsToWait > 0 ? Math.max(share, LEAST_ALLOWANCE) : undefined;
    const newest: Placed[] = [];
    for (const result of step) newest.push({ result, form: 'first', text: await result.textAs('first', allowance) });
    total += sizeOf(newest);
    if (total > budget) {
      await makeRoom(placed, newest, budget);
      total = sizeOf(placed) + sizeOf(newest);
      edits += 1;
    }
    placed.push(...newest);
  }
  return placed.map(({ text }) => text);
}

/** The model has not yet seen the newest results, so they are the last to be packed. */
async function makeRoom(older: readonly Placed[], newest: readonly Placed[], budget: number): Promise<void> {
  const all = [...older, ...newest];
  const isOver = (): boolean => sizeOf(all) > budget;
  await shrink(older, 'packed', budget * PACKED_SHARE - sizeOf(newest));
  if (isOver() || sizeOf(older) > budget * CROWDED_SHARE) await shrink(older, 'bare', budget * CLEARED_SHARE);
  const largestFirst = newest.toSorted((a, b) => b.text.length - a.text.length);
  await shrink(largestFirst, 'packed', budget - sizeOf(older));
  await shrink(all, 'bare', budget);
  if (!isOver()) return;
  await shrink(older, 'elided', budget * CLEARED_SHARE);
  await shrink(all, 'elided', budget);
}

/** Brings results down to `form`, in order, until together they are within `room`. */
async function shrink(group: readonly Placed[], form: Form, room: number): Promise<void> {
  let size = sizeOf(group);
  for (const one of group) {
    if (size <= room) return;
    if (FORMS.indexOf(one.form) >= FORMS.indexOf(form)) continue;
    one.form = form;
    const text = await one.result.textAs(form);
    if (text.length >= one.text.length) continue;
    size -= one.text.length - text.length;
    one.text = text;
  }
}

function sizeOf(group: readonly Placed[]): number {
  return group.reduce((size, { text }) => size + text.length, 0);
}
