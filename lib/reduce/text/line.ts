import { detach } from '../../base/text.ts';
import type { Tally } from '../listing/facets.ts';
import type { Template } from './templates.ts';
import { asDisplayed } from './terminal.ts';

/** The parts of a line that was too long to hold. Its `text` is the first of them. */
export interface Overflow {
  readonly chars: number;
  readonly parts: readonly { readonly at: number; readonly text: string }[];
  /** Where its first failure word or `--keep` match is, or -1. */
  readonly focus: number;
}

export const NO_RANK = 2 ** 29;

/** One line of the input. Until it is held it only points into the block that it came in. */
export class Line {
  readonly number: number;
  readonly template: Template;
  /** The same for lines that read the same. */
  readonly hash: number;
  /** The nearest line above with less indentation. */
  parent: Line | undefined = undefined;
  /** The nearest banner above that still governs. */
  banner: Line | undefined = undefined;
  /** The bare name of a failed test, over its report. */
  isName = false;
  /** A time that led it and may be data. `text` is without it. */
  stamp = '';
  /** Part of a script that a runner echoed. */
  isEchoed = false;
  /** Where `--keep` matched, or -1. */
  pinnedAt = -1;
  overflow: Overflow | undefined = undefined;
  /** Its place among the held lines, once they are all known. */
  index = -1;
  /** The groups that it is in, if it is a row of a listing: a hit, a path or a line of a table. */
  groups: readonly Tally[] | undefined = undefined;
  /** If it is among the first rows of a group, how many groups of that sort there were by then. */
  groupRank = NO_RANK;
  /** Its escape codes are gone already. Removing them twice could take text that now looks like one. */
  isDisplayed = false;
  isHeld = false;
  #source: string;
  readonly #start: number;
  readonly #end: number;
  #text: string | undefined = undefined;

  constructor(number: number, template: Template, hash: number, source: string, start: number, end: number) {
    this.number = number;
    this.template = template;
    this.hash = hash;
    this.#source = source;
    this.#start = start;
    this.#end = end;
  }

  get isRow(): boolean {
    return this.groups !== undefined;
  }

  /** As displayed, without its time stamp. */
  get text(): string {
    if (this.#text === undefined) {
      const source = this.isHeld ? this.#source : this.#source.slice(this.#start, this.#end);
      this.#text = this.isDisplayed ? source : asDisplayed(source);
    }
    return this.#text;
  }

  /** Lets go of the block, and returns the characters that this takes. */
  hold(): number {
    this.#source = detach(this.#source.slice(this.#start, this.#end));
    if (this.stamp !== '') this.stamp = detach(this.stamp);
    this.#text = undefined;
    this.isHeld = true;
    return this.#source.length;
  }
}
