import { WEIGHTS } from '../weights.ts';
import type { Line } from './line.ts';
import type { Group } from './templates.ts';

const { novelty: NOVELTY } = WEIGHTS;

/** Tells how much a line would add to those that are shown. */
export class Novelty {
  readonly #groups = new Map<Group, number>();
  readonly #leads = new Map<number, number>();
  readonly #words = new Set<number>();
  readonly #texts = new Set<string>();

  show(line: Line): void {
    const { group, words } = line.template;
    this.#groups.set(group, (this.#groups.get(group) ?? 0) + 1);
    this.#leads.set(group.lead, (this.#leads.get(group.lead) ?? 0) + 1);
    for (const word of words) this.#words.add(word);
    this.#texts.add(line.text.trim());
  }

  isShown(line: Line): boolean {
    return this.#texts.has(line.text.trim());
  }

  /** Falls with each similar line that is shown, and a little with each that starts with the same word. */
  ofPattern({ template: { group } }: Line, perSimilar: number = NOVELTY.perSimilar): number {
    if (group.fixedWords === 0) return 1;
    const similar = this.#groups.get(group) ?? 0;
    const sameLead = this.#leads.get(group.lead) ?? 0;
    return 1 / (1 + perSimilar * similar) / (1 + NOVELTY.perSameLead * sameLead);
  }

  /** The share of the line's words that no shown line has. */
  ofWords({ template: { words } }: Line): number {
    let unseen = 0;
    for (const word of words) if (!this.#words.has(word)) unseen += 1;
    return words.length === 0 ? 1 : NOVELTY.leastNewWords + ((1 - NOVELTY.leastNewWords) * unseen) / words.length;
  }
}
