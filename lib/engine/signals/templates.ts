// A log says the same thing many times. Lines that are alike are counted together, and judged once.
import { detach, hashOfText } from '../../base/text.ts';
import { mask } from './mask.ts';
import { hitsOf, JUDGED_CHARS } from './prefilter.ts';
import type { RunnerRule } from './rules/rule.ts';
import { KINDS, type Traits, traitsOf } from './traits.ts';
import { ANY_LABEL, RULE_CODE } from './vocabulary.ts';

/** Similar lines, which differ only in numbers, paths, identifiers and quoted names. Or the findings of one lint rule. */
export interface Group {
  readonly id: number;
  readonly count: number;
  /** How many words its lines share. With none, they are hardly similar. */
  readonly fixedWords: number;
  /** The first of those. */
  readonly lead: number;
}

/** Lines that differ only in numbers, ids and lower-case paths. */
export interface Template extends Traits {
  readonly count: number;
  /** All its lines are the same. */
  readonly isIdentical: boolean;
  readonly group: Group;
  /** The hashes of its words. */
  readonly words: readonly number[];
  /** What the prefilter made of them. */
  readonly hits: number;
}

type OpenGroup = Group & { count: number };
type OpenTemplate = Template & {
  count: number;
  isIdentical: boolean;
  readonly group: OpenGroup;
  readonly first: string;
};

/** Graded lines may take a quarter more, so that noise cannot take their place. */
const RESERVE = 1.25;

export class Templates {
  readonly #templates = new Map<number, OpenTemplate>();
  readonly #groups = new Map<number, OpenGroup>();
  readonly #rules: readonly RunnerRule[];
  readonly #most: number;

  /** Past `most` templates, a line of a new one is not counted with its like. */
  constructor(rules: readonly RunnerRule[], most: number = Infinity) {
    this.#rules = rules;
    this.#most = most;
  }

  all(): Iterable<Template> {
    return this.#templates.values();
  }

  /** Counts a line under its template. */
  add(line: string): Template {
    const key = mask(line, 'numbers');
    const template = this.#templates.get(key) ?? this.#create(line, key);
    if (template.isIdentical && template.first !== line) template.isIdentical = false;
    template.count += 1;
    template.group.count += 1;
    return template;
  }

  #create(line: string, key: number): OpenTemplate {
    const text = line.includes('\r') ? lastFailureFirst(line) : line;
    const words: number[] = [];
    const hits = hitsOf(text, words);
    const traits = traitsOf(text, hits, this.#rules);
    const { kind, grade, hasPrefix, indent, fill, role, isPlaced, isLogged } = traits;
    const group = this.#groupOf(text, key, traits);
    // A stream's lines are slices of its pieces, which a bounded table must not keep alive.
    const first = this.#most < Infinity ? detach(line.slice(0, 10 * JUDGED_CHARS)) : line;
    const template = {
      kind,
      grade,
      hasPrefix,
      indent,
      fill,
      role,
      isPlaced,
      isLogged,
      group,
      words,
      hits,
      first,
      count: 0,
      isIdentical: true,
    };
    if (this.#hasRoom(this.#templates, grade)) this.#templates.set(key, template);
    return template;
  }

  #groupOf(text: string, key: number, { kind, grade }: Traits): OpenGroup {
    const start = text.slice(0, JUDGED_CHARS);
    const fixed: number[] = [];
    const wordingOfStart = mask(start, 'names', fixed);
    // A longer line is similar only to those of its own template.
    const wording = start === text ? wordingOfStart : key;
    const rule = grade > 0 && kind === 'message' ? RULE_CODE.exec(start)?.slice(1).join('') : undefined;
    const id =
      ((rule ? hashOfText(rule) : wording) + KINDS.indexOf(kind) * 7919 + Math.round(grade * 100)) & 0x3fffffff;
    let group = this.#groups.get(id);
    if (!group) {
      group = { id, count: 0, fixedWords: fixed.length, lead: fixed[0] ?? 0 };
      if (this.#hasRoom(this.#groups, grade)) this.#groups.set(id, group);
    }
    return group;
  }

  #hasRoom({ size }: ReadonlyMap<number, unknown>, grade: number): boolean {
    return size < this.#most * (grade > 0 ? RESERVE : 1);
  }
}

/** A line that still holds carriage returns, as the rules for one line should read it. */
function lastFailureFirst(text: string): string {
  const parts = text.split('\r');
  const failure = parts.findLastIndex((part) => ANY_LABEL.test(part));
  return [...parts.splice(Math.max(failure, 0), 1), ...parts].join(' ');
}

const SLOTS = 2 ** 16;

/** From 0 to 1: how few other lines hold a template's three rarest words. The counts are a fixed-size sketch. */
export function createRarity(templates: Iterable<Template>, totalLines: number): (template: Template) => number {
  const counts = new Uint32Array(SLOTS);
  for (const { words, count } of templates) {
    for (let at = 0; at < words.length; at += 1) {
      const slot = (words[at] as number) % SLOTS;
      counts[slot] = (counts[slot] as number) + count;
    }
  }
  return ({ words }) => {
    const [least = totalLines, second = totalLines, third = totalLines] = Uint32Array.from(words, (word) =>
      Math.min(counts[word % SLOTS] || 1, totalLines),
    ).sort();
    return (1 - Math.log(least * second * third) / (3 * Math.log(totalLines + 1))) ** 2;
  };
}
