import { GRADE } from '../signals/grade.ts';
import type { Line } from '../text/line.ts';
import type { Failure } from './failure.ts';

/** Words that a runner puts around a test's name, and durations. */
const FRAMING =
  /\b(?:fail(?:ed|ure)?|error|stdout|stderr|at|setup|teardown|of|collecting|test|run|not ok \d+|subtest)\b|(?<![\d.])\d[\d.]* ?(?:ms|s|%)|^\s*\d+\)/gi;
const OWN_TIME = /^\W{0,2}[\d/-]{0,10}[T ]?\d\d:\d\d:[\d.,Z+:]{2,20}/;
const MAX_CANDIDATES = 64;
const COMPARED_LINES = 12;

/** Marks each failure that reads the same as an earlier one, the time of a log record aside. */
export function linkRepeats(failures: readonly Failure[]): void {
  const firsts = new Map<number | string, Failure>();
  for (const failure of failures) {
    const key = identityOf(failure);
    failure.repeatOf = firsts.get(key);
    if (!failure.repeatOf) firsts.set(key, failure);
  }
}

function identityOf({ message, name, block, isNamed }: Failure): number | string {
  if (message.template.isLogged) return message.text.replace(OWN_TIME, '');
  if (!isNamed) return message.hash;
  let hash = Math.imul(name?.hash ?? 0, 31) ^ message.hash;
  for (const line of block.lines.slice(0, COMPARED_LINES)) {
    const { kind } = line.template;
    if (kind === 'frame' || kind === 'value' || kind === 'detail') hash = Math.imul(hash, 0x01000193) ^ line.hash;
  }
  return hash;
}

/** Finds the report that each mention is about. Runners name a failed test two or three times. */
export function linkMentions(failures: readonly Failure[]): void {
  const mentions = failures.filter(({ isMention }) => isMention);
  if (mentions.length === 0) return;
  const reports = new NameIndex();
  for (const failure of failures) {
    const { name, grade, isMention, repeatOf } = failure;
    if (name && grade >= GRADE.trouble && !isMention && !repeatOf) reports.add(tokensOf(name), failure);
  }
  // The last mention is the runner's summary, which says more than the progress line did.
  for (const mention of mentions.filter(({ repeatOf }) => !repeatOf).reverse()) {
    const tokens = tokensOf(mention.block.lead);
    mention.mentionOf = reports.find(tokens);
    if (!mention.mentionOf) reports.add(tokens, mention);
  }
}

function tokensOf({ text }: Line): string[] {
  return [
    ...new Set(
      text
        .slice(0, 400)
        .replace(FRAMING, ' ')
        .match(/[A-Za-z\d\xc0-\u1fff][\w\xc0-\u1fff]*/g),
    ),
  ];
}

interface Named {
  readonly tokens: readonly string[];
  readonly failure: Failure;
}

class NameIndex {
  readonly #byToken = new Map<string, Named[]>();

  add(tokens: readonly string[], failure: Failure): void {
    for (const token of tokens) {
      const named = this.#byToken.get(token);
      if (named) named.push({ tokens, failure });
      else this.#byToken.set(token, [{ tokens, failure }]);
    }
  }

  /** The failure whose name holds all these tokens, or else the longest name that they hold. */
  find(tokens: readonly string[]): Failure | undefined {
    const lists = tokens.map((token) => this.#byToken.get(token)).filter((list) => list !== undefined);
    const rarest = lists.sort((a, b) => a.length - b.length).slice(0, 2);
    let best: Failure | undefined;
    let mostShared = 0;
    for (const named of rarest.flatMap((list) => list.slice(0, MAX_CANDIDATES))) {
      const shared = named.tokens.filter((token) => tokens.includes(token)).length;
      if (shared <= mostShared || shared < Math.min(tokens.length, named.tokens.length)) continue;
      best = named.failure;
      mostShared = shared;
    }
    return best;
  }
}
