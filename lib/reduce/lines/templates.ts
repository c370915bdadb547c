import { detach } from '../../base/text.ts';
import { type Traits, traitsOf } from '../judge/traits.ts';
import { wordingOf } from '../judge/wording.ts';
import type { Rule } from '../rules/rule.ts';
import { asDisplayed } from '../terminal.ts';
import type { Fingerprint } from './fingerprint.ts';

/** Similar lines: they differ only in numbers, paths, identifiers and quoted names. */
export interface Group {
  count: number;
  /** How many of its lines were held for their own sake. */
  held: number;
  readonly fixedWords: number;
  readonly lead: number;
}

/** Lines that differ only in numbers and ids. They are judged once. */
export interface Template extends Traits {
  count: number;
  /** The text of all its lines, for as long as they are identical. */
  only: string | undefined;
  readonly check: number;
  readonly group: Group;
  readonly words: readonly number[];
}

const MAX_TEMPLATES = 40_000;
const MAX_GROUPS = 40_000;
/** Graded lines may use this much more, so that noise cannot take their place. */
const RESERVE = 10_000;
const MAX_COMPARED_CHARS = 1000;

export class Templates {
  readonly #templates = new Map<number, Template>();
  readonly #groups = new Map<number, Group>();
  readonly #rules: readonly Rule[];
  /** Some lines were not counted with their like. */
  isFull = false;

  constructor(rules: readonly Rule[]) {
    this.#rules = rules;
  }

  all(): Iterable<Template> {
    return this.#templates.values();
  }

  /** Counts the line under its template. */
  add({ key, check }: Fingerprint, source: string, start: number, end: number): Template {
    let template = this.#templates.get(key);
    if (template?.check === check) {
      const { only } = template;
      if (only !== undefined && (only.length !== end - start || source.slice(start, end) !== only))
        template.only = undefined;
    } else {
      const isFree = template === undefined;
      template = this.#create(source.slice(start, end), check);
      if (isFree && this.#templates.size < MAX_TEMPLATES + (template.grade > 0 ? RESERVE : 0)) {
        this.#templates.set(key, template);
        if (end - start <= MAX_COMPARED_CHARS) template.only = detach(source.slice(start, end));
      }
    }
    template.count += 1;
    template.group.count += 1;
    return template;
  }

  #create(raw: string, check: number): Template {
    const text = asDisplayed(raw);
    const { kind, grade, indent, fill, role } = traitsOf(text, this.#rules);
    const { pattern, fixedWords, lead, words } = wordingOf(text);
    const key = (pattern + kind.length * 7919 + Math.round(grade * 100)) & 0x3fffffff;
    let group = this.#groups.get(key);
    if (!group) {
      group = { count: 0, held: 0, fixedWords, lead };
      if (this.#groups.size < MAX_GROUPS + (grade > 0 ? RESERVE : 0)) this.#groups.set(key, group);
      else this.isFull = true;
    }
    return { kind, grade, indent, fill, role, count: 0, only: undefined, check, group, words };
  }
}
