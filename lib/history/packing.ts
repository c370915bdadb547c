// Keeps all the results of a conversation under one budget. It goes through them a step at a time, so what is sent
// depends on the conversation alone, and changes only at a step that passes the budget.
import { sumOf } from '../base/lists.ts';
import { type Cap, shrinkToFit } from '../operations/shrink.ts';
import { type Digest, RANKS } from './digest.ts';
import { namesIn, Shown } from './names.ts';

/** Of the room that outcomes leave, an edit gives so much to whole results and to names. The rest buys many steps. */
const SHARE = { whole: 1 / 6, names: 1 / 3 };
/** Past this share of the budget, outcomes would leave no room to work in. They are then cleared down to the second. */
export const OUTCOMES = { most: 3 / 4, cleared: 3 / 5 };
/** One result may take the first share. The newest results always have the second, so a restored page of that size fits. */
export const [RESULT_SHARE, NEWEST_SHARE] = [1 / 2, 1 - OUTCOMES.most];
/** Of one result, names may take so many characters and this share of what it was. */
const NAMES = { chars: 200, share: 0.3 };
/** The pace that edits should keep on average. While they are ahead of it, new results get a smaller allowance. */
const STEPS_PER_EDIT = 10;
/** Holds a header and the outcome. An early edit is better than a result that says less. */
export const LEAST_CHARS = 400;

/** In the units of the budget. The allowance does not apply to a text that must stay whole, and the limit does. */
export interface Room {
  readonly allowance?: number | undefined;
  readonly limit?: number;
}

/** The forms that the results can take, by their place in the conversation. */
export interface Forms {
  first(index: number, room: Room): Promise<string>;
  digest(index: number): Promise<Digest>;
}

/** From the longest: as first sent; outcome, ref and names; the ref; an ellipsis; nothing. */
type Form = 'first' | 'packed' | 'bare' | 'elided' | 'empty';

interface Placed {
  readonly index: number;
  readonly first: string;
  form: Form;
  digest?: Digest;
  /** The text and its size, without names and with them. */
  plain: Sized;
  sent: Sized;
}

interface Sized {
  readonly text: string;
  readonly size: number;
  measured?: number;
}

const sizeOf = (group: readonly Placed[]): number => sumOf(group, ({ plain }) => plain.size);
const isWhole = ({ form }: Placed): boolean => form === 'first';
const isRead = ({ digest }: Placed): boolean => digest?.rank === 'read';

export class Packing {
  readonly #placed: Placed[] = [];
  /** Those that can still shrink by more than a character or two, so that an edit costs the same however many came before. */
  #live: Placed[] = [];
  readonly #said = new Shown();
  #saidCount = 0;
  #total = 0;
  #steps = 0;
  #edits = 0;
  /** The highest rank of which an outcome has had to go. No lower one is kept from then on. */
  #lostRank = 0;

  get isIncomplete(): boolean {
    return this.#lostRank > 0;
  }

  get texts(): string[] {
    return this.#placed.map(({ sent }) => sent.text);
  }

  get packedCount(): number {
    return sumOf(this.#placed, ({ first, sent }) => Number(first !== sent.text));
  }

  /** What is sent, by another measure. Each text is measured once. */
  measured({ sizeOf: measure }: Cap): number {
    return sumOf(this.#placed, ({ sent }) => (sent.measured ??= sent.text === '' ? 0 : measure(sent.text)));
  }

  /** Places the next `count` results, which so many of `said` came before. Resolves to whether an earlier text changed. */
  async addStep(
    count: number,
    said: readonly string[],
    saidBefore: number,
    forms: Forms,
    budget: Cap,
  ): Promise<boolean> {
    const stepsToWait = this.#edits * STEPS_PER_EDIT - this.#steps++;
    const allowance = stepsToWait > 0 ? (budget.size - this.#total) / stepsToWait / count : undefined;
    const newest: Placed[] = [];
    for (let index = this.#placed.length; newest.length < count; index += 1) {
      newest.push(placed(index, await forms.first(index, { allowance }), budget));
    }
    const isOver = this.#total + sizeOf(newest) > budget.size;
    const before = isOver ? this.#live.map((one) => [one, one.sent.text] as const) : [];
    if (isOver) await this.#makeRoom(newest, said.slice(this.#saidCount, saidBefore), forms, budget);
    else this.#total += sizeOf(newest);
    this.#placed.push(...newest);
    this.#live.push(...newest);
    const emptied = this.#total > budget.size ? this.#empty(budget) : [];
    const isEdit = before.some(([one, text]) => one.sent.text !== text) || emptied.some((one) => !newest.includes(one));
    this.#edits += Number(isOver);
    return isEdit;
  }

  async #makeRoom(newest: Placed[], said: readonly string[], forms: Forms, budget: Cap): Promise<void> {
    const older = this.#live;
    const room = budget.size - this.#total + sumOf(older, ({ sent }) => sent.size);
    const change = (one: Placed, form: 'packed' | 'bare' | 'elided'): number => {
      const text = form === 'packed' ? (one.digest as Digest).packed() : (one.digest as Digest)[form];
      const [before, size] = [one.plain, budget.sizeOf(text)];
      if (size < before.size) one.plain = { text, size };
      const { outcome, rank } = one.digest as Digest;
      const isLost = form !== 'packed' && outcome !== '' && one.plain !== before && one.form === 'packed';
      // A text that is shorter than its ref keeps its outcome until it is elided.
      if (form !== 'bare' || one.plain !== before) one.form = form;
      if (isLost) this.#lostRank = Math.max(this.#lostRank, RANKS.indexOf(rank));
      return before.size - one.plain.size;
    };
    const pack = async (one: Placed): Promise<void> => {
      one.digest = await forms.digest(one.index);
      change(one, 'packed');
    };
    /** Brings the oldest down to `form`, until `excess` is gone. Returns what is left of that. */
    const shrink = (group: readonly Placed[], form: 'bare' | 'elided', excess: number): number =>
      group.reduce((left, one) => (left > 0 && one.form !== 'elided' ? left - change(one, form) : left), excess);
    /** A rank gives way only while there is an excess, and then by `more`, so that the next step need not. */
    const giveUp = (group: readonly Placed[], excess: number, more = 0): void => {
      RANKS.reduce((left, rank, nth) => {
        const some = group.filter(({ digest }) => digest?.rank === rank);
        if (nth < this.#lostRank) return left - sumOf(some, (one) => change(one, 'elided'));
        return left > 0 ? shrink(some, 'elided', shrink(some, 'bare', left + more)) - more : left;
      }, excess);
    };
    const withOutcomes = (): Placed[] => older.filter((one) => !isWhole(one) && !isRead(one));

    // The oldest are packed until whole results have their share.
    let [whole, outcomes] = [sizeOf(older.filter(isWhole)) + sizeOf(newest), sizeOf(withOutcomes())];
    for (const one of older.filter(isWhole)) {
      if (whole <= (room - outcomes) * SHARE.whole) break;
      whole -= one.plain.size;
      await pack(one);
      if (!isRead(one)) outcomes += one.plain.size;
    }
    const elided = budget.size - room;
    const [most, cleared] = [budget.size * OUTCOMES.most, budget.size * OUTCOMES.cleared];
    giveUp(withOutcomes(), outcomes + elided - most, most - cleared);

    // The refs of reads share their room with names, and give way before any outcome does.
    const reads = older.filter(isRead);
    const free = room - sizeOf(withOutcomes());
    const owed = Math.min(sizeOf(newest), budget.size * NEWEST_SHARE);
    const spare = this.isIncomplete ? 0 : Math.min(free * SHARE.names, free - owed);
    shrink(reads, 'bare', sizeOf(reads) - spare / 2);
    shrink(reads, 'elided', sizeOf(reads) - spare);

    // The model has not yet seen the newest, so they are cut to fit before any is packed.
    await shareOut(newest, room - sizeOf(older), forms, budget);
    const all = [...older, ...newest];
    for (const one of newest.toSorted((a, b) => b.plain.size - a.plain.size)) if (sizeOf(all) > room) await pack(one);
    giveUp(all, sizeOf(all) - room);

    for (const text of said) this.#said.add(namesIn(text));
    this.#saidCount += said.length;
    // Names must not bring the next edit forward.
    const ahead = (STEPS_PER_EDIT * LEAST_CHARS * sizeOf(all)) / sumOf(all, ({ plain }) => plain.text.length);
    this.#addNames(all, this.isIncomplete ? 0 : Math.min(spare - sizeOf(reads), room - sizeOf(all) - ahead), budget);
    this.#total = elided + sumOf(all, ({ sent }) => sent.size);
    this.#live = older.filter(({ form }) => form !== 'elided' && form !== 'empty');
  }

  /** Gives packed results the names that nothing else shows, the newest first. */
  #addNames(all: readonly Placed[], room: number, budget: Cap): void {
    const shown = new Shown();
    for (const one of all) {
      one.sent = one.plain;
      if (room > 0) shown.add(namesIn(one.plain.text));
    }
    let left = room;
    for (const one of all.toReversed()) {
      const { digest, plain, first } = one;
      if (!(left > 0) || !digest || one.form !== 'packed' || plain.text === first) continue;
      let chars = Math.min(NAMES.chars + NAMES.share * first.length, first.length - plain.text.length - 30);
      const names = digest.names().filter((name) => {
        if (this.#said.has(name) || shown.has(name) || name.length >= chars) return false;
        chars -= name.length + 1;
        return true;
      });
      const withNames = (count: number) => {
        const text = digest.packed(names.slice(0, count));
        return { text, size: budget.sizeOf(text), count };
      };
      const best = shrinkToFit(1, names.length, withNames, ({ size }) => size - plain.size <= left);
      if (best) one.sent = best;
      shown.add(names.slice(0, best?.count ?? 0));
      left = (best?.count ?? 0) < names.length ? 0 : left - (one.sent.size - plain.size);
    }
  }

  /** A budget of less than a character or two for each result holds not even their ellipses. */
  #empty(budget: Cap): Placed[] {
    this.#lostRank = RANKS.length;
    return this.#placed.filter((one) => {
      if (this.#total <= budget.size || one.sent.text === '') return false;
      this.#total -= one.sent.size;
      const nothing = { text: '', size: 0 };
      return Object.assign(one, { form: 'empty', plain: nothing, sent: nothing });
    });
  }
}

function placed(index: number, text: string, budget: Cap): Placed {
  const sized = { text, size: text === '' ? 0 : budget.sizeOf(text) };
  return { index, first: text, form: 'first', plain: sized, sent: sized };
}

/** Cuts the largest of a step's results to equal parts of the room that the smaller ones leave. */
async function shareOut(step: Placed[], room: number, forms: Forms, budget: Cap): Promise<void> {
  let left = room;
  for (const [nth, one] of step.toSorted((a, b) => a.plain.size - b.plain.size).entries()) {
    const limit = left / (step.length - nth);
    if (one.plain.size > limit) Object.assign(one, placed(one.index, await forms.first(one.index, { limit }), budget));
    left -= one.plain.size;
  }
}
