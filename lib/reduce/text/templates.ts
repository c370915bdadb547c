import { hashOfText } from '../../base/text.ts';
import type { RunnerRule } from '../signals/rules/rule.ts';
import { KINDS, type Traits, traitsOf } from '../signals/traits.ts';
import { RULE_CODE } from '../signals/vocabulary.ts';
import { JUDGED_CHARS, wordingOf } from '../signals/wording.ts';
import type { Fingerprint } from './fingerprint.ts';
import { asDisplayed } from './terminal.ts';

/** Similar lines, which differ only in numbers, paths, identifiers and quoted names. Or the findings of one lint rule. */
export interface Group {
  readonly id: number;
  count: number;
  /** How many of its lines were held for their own sake. */
  held: number;
  readonly fixedWords: number;
  readonly lead: number;
  /** Set once a linter's findings of one rule have differed in their wording too. */
  isOfRule: boolean;
  readonly pattern: number;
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
    const { kind, grade, hasPrefix, indent, fill, role, isPlaced, isLogged } = traitsOf(text, hits, this.#rules);
    // The wording is that of a line's start, so a longer line is similar only to those of its own template.
    const wording = text.length > JUDGED_CHARS ? check : pattern;
    const rule =
      grade > 0 && kind === 'message' ? RULE_CODE.exec(text.slice(0, JUDGED_CHARS))?.slice(1).join('') : undefined;
    const key =
      ((rule ? hashOfText(rule) : wording) + KINDS.indexOf(kind) * 7919 + Math.round(grade * 100)) & 0x3fffffff;
    let group = this.#groups.get(key);
    if (!group) {
      group = { id: key, count: 0, held: 0, fixedWords, lead, isOfRule: false, pattern: wording };
      if (this.#groups.size < MAX_GROUPS + (grade > 0 ? RESERVE : 0)) this.#groups.set(key, group);
      else this.isFull = true;
    }
    if (group.pattern !== wording) group.isOfRule = true;
    return {
      kind,
      grade,
      hasPrefix,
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
