import type { RunnerRule } from '../signals/rules/rule.ts';
import { type Traits, traitsOf } from '../signals/traits.ts';
import { wordingOf } from '../signals/wording.ts';
import type { Fingerprint } from './fingerprint.ts';
import { asDisplayed } from './terminal.ts';

/** Similar lines: they differ only in numbers, paths, identifiers and quoted names. */
export interface Group {
  count: number;
  /** How many of its lines were held for their own sake. */
  held: number;
  readonly fixedWords: number;
  readonly lead: number;
}

/** Lines that differ only in numbers, ids and lower-case paths. They are judged once. */
export interface Template extends Traits {
  count: number;
  /** All its lines so far are the same. */
  isIdentical: boolean;
  readonly exact: number;
  readonly check: number;
  readonly group: Group;
  readonly words: readonly number[];
}

const MAX_TEMPLATES = 40_000;
const MAX_GROUPS = 40_000;
/** Graded lines may use this much more, so that noise cannot take their place. */
const RESERVE = 10_000;

export class Templates {
  readonly #templates = new Map<number, Template>();
  readonly #groups = new Map<number, Group>();
  readonly #rules: readonly RunnerRule[];
  /** Some lines were not counted with their like. */
  isFull = false;

  constructor(rules: readonly RunnerRule[]) {
    this.#rules = rules;
  }

  all(): Iterable<Template> {
    return this.#templates.values();
  }

  /** Counts a line under its template. */
  add(fingerprint: Fingerprint, source: string, start: number, end: number): Template {
    let template = this.#templates.get(fingerprint.key);
    if (template === undefined || template.check !== fingerprint.check) {
      const isFree = template === undefined;
      template = this.#create(asDisplayed(source.slice(start, end)), fingerprint);
      const room = MAX_TEMPLATES + (template.grade > 0 ? RESERVE : 0);
      if (isFree && this.#templates.size < room) this.#templates.set(fingerprint.key, template);
    } else if (template.exact !== fingerprint.exact) template.isIdentical = false;
    template.count += 1;
    template.group.count += 1;
    return template;
  }

  #create(text: string, { check, exact }: Fingerprint): Template {
    const { pattern, fixedWords, lead, words, hits } = wordingOf(text);
    const { kind, grade, indent, fill, role, isPlaced, isLogged } = traitsOf(text, hits, this.#rules);
    const key = (pattern + kind.length * 7919 + Math.round(grade * 100)) & 0x3fffffff;
    let group = this.#groups.get(key);
    if (!group) {
      group = { count: 0, held: 0, fixedWords, lead };
      if (this.#groups.size < MAX_GROUPS + (grade > 0 ? RESERVE : 0)) this.#groups.set(key, group);
      else this.isFull = true;
    }
    return {
      kind,
      grade,
      indent,
      fill,
      role,
      isPlaced,
      isLogged,
      count: 0,
      isIdentical: true,
      exact,
      check,
      group,
      words,
    };
  }
}
