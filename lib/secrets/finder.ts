import { toText } from '../base/bytes.ts';
import { Prefilter } from './prefilter.ts';
import { PrivateKeys } from './private-key.ts';
import type { Rule, RuleGroup, Secret } from './rule.ts';
import { ruleGroups } from './rules.ts';

/** From here on, a stream is long enough to repay the prefilter's slow start. */
const PREFILTER_BYTES = 1 << 18;

/** Finds the secrets in the blocks of one stream, which it must be given in order. */
export class Finder {
  readonly #keys = new PrivateKeys();
  #bytes = 0;
  #prefilter: Prefilter | undefined;

  /**
   * The secrets that start between `from` and `until` in the text of `bytes`, sorted and not overlapping. The
   * block ends at `until`, or after a secret that lies across that place.
   */
  find(bytes: Uint8Array, text: string, from: number, until: number): { secrets: Secret[]; end: number } {
    const { secrets: found, end } = this.#keys.find(text, from, until);
    const isClean = from === 0 && until === text.length && this.#isKnownClean(bytes);
    const groups = isClean ? [] : ruleGroups();
    const secrets = merged(found.concat(groups.flatMap((group) => secretsByGroup(group, text, from, end))));
    return { secrets, end: Math.max(end, secrets.at(-1)?.end ?? 0) };
  }

  /** Most blocks have no secret. Running each group on just the lines with one of its keywords shows that. */
  #isKnownClean(lines: Uint8Array): boolean {
    this.#bytes += lines.length;
    if (this.#bytes <= PREFILTER_BYTES) return false;
    const groups = ruleGroups();
    this.#prefilter ??= new Prefilter(groups.map(({ keywords }) => keywords));
    const candidates = this.#prefilter.linesOf(lines).map(toText);
    return groups.every((group, at) => secretsByGroup(group, candidates[at] ?? '', 0, Infinity).length === 0);
  }
}

function secretsByGroup({ search, rules }: RuleGroup, text: string, from: number, until: number): Secret[] {
  const found: Secret[] = [];
  for (search.lastIndex = from; search.test(text); ) {
    const start = text.lastIndexOf('\n', search.lastIndex - 1) + 1;
    const end = (text.indexOf('\n', search.lastIndex) + 1 || text.length + 1) - 1;
    const line = text.slice(start, end);
    for (const rule of rules) {
      for (const secret of secretsBy(rule, line, Math.max(0, from - start), until - start)) {
        found.push({ ...secret, start: start + secret.start, end: start + secret.end });
      }
    }
    search.lastIndex = end;
  }
  return found;
}

function secretsBy({ pattern, locate }: Rule, line: string, from: number, until: number): Secret[] {
  const secrets: Secret[] = [];
  pattern.lastIndex = from;
  for (let match = pattern.exec(line); match && match.index < until; match = pattern.exec(line)) {
    const secret = locate(match);
    if (!secret) continue;
    secrets.push(secret);
    pattern.lastIndex = Math.max(pattern.lastIndex, secret.end);
  }
  return secrets;
}

/** Joins overlapping secrets, as several rules may find the same one. */
function merged(secrets: Secret[]): Secret[] {
  const apart: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && secret.start < last.end) apart[apart.length - 1] = { ...last, end: Math.max(last.end, secret.end) };
    else apart.push(secret);
  }
  return apart;
}
