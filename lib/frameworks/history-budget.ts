/** The forms of a result, from the longest: as first sent; outcome, failure lines and ref; the ref; an ellipsis. */
const FORMS = ['first', 'packed', 'bare', 'elided'] as const;
export type Form = (typeof FORMS)[number];

/** Packing goes on until the history is this share of the budget, which buys many steps with no further edit. */
const PACKED_SHARE = 1 / 4;
/** Once packed results alone take more than this share, edits would come at nearly every step. */
const CROWDED_SHARE = 3 / 4;
/** One result may take this share, and crowding is cleared down to the rest, so that a new result always fits. */
export const RESULT_SHARE = 1 / 2;

export interface Shrinkable {
  readonly step: number;
  textAs(form: Form): Promise<string>;
}

interface Placed {
  readonly result: Shrinkable;
  form: Form;
  text: string;
}

/**
 * The text of each result under one budget. The conversation is replayed from its first step, so the answer depends
 * on the history alone: it is the same after a restart, and changes only at a step that passes the budget.
 */
export async function fitHistory(results: readonly Shrinkable[], budget: number): Promise<string[]> {
  const placed: Placed[] = [];
  let [total, stepStart] = [0, 0];
  for (const [index, result] of results.entries()) {
    const text = await result.textAs('first');
    placed.push({ result, form: 'first', text });
    total += text.length;
    if (results[index + 1]?.step === result.step) continue;
    if (total > budget) {
      await makeRoom(placed.slice(0, stepStart), placed.slice(stepStart), budget);
      total = sizeOf(placed);
    }
    stepStart = placed.length;
  }
  return placed.map(({ text }) => text);
}

/** The model has not yet seen the newest results, so they are the last to be packed. */
async function makeRoom(older: readonly Placed[], newest: readonly Placed[], budget: number): Promise<void> {
  const all = [...older, ...newest];
  const isOver = (): boolean => sizeOf(all) > budget;
  await shrink(older, 'packed', budget * PACKED_SHARE - sizeOf(newest));
  if (isOver() || sizeOf(older) > budget * CROWDED_SHARE) await shrink(older, 'bare', budget * (1 - RESULT_SHARE));
  const largestFirst = newest.toSorted((a, b) => b.text.length - a.text.length);
  await shrink(largestFirst, 'packed', budget - sizeOf(older));
  await shrink(all, 'bare', budget);
  if (!isOver()) return;
  await shrink(older, 'elided', budget * (1 - RESULT_SHARE));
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
