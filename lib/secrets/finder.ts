import { toText } from '../base/bytes.ts';
import { PrivateKeys } from './private-key.ts';
import type { Rule, RuleGroup, Secret } from './rule.ts';
import { createRuleGroups } from './rules.ts';
import { Sieve } from './sieve.ts';

/** From here on, a stream is long enough to repay the sieve's slow start. */
const SIEVE_BYTES = 1 << 18;

/** Compiling the rules takes longer than screening a short text, so every stream shares them. */
let groups: readonly RuleGroup[] | undefined;

/** Finds the secrets in the stretches of one stream, which it must be given in order. */
export class Finder {
  readonly #keys = new PrivateKeys();
  #bytes = 0;
  #sieve: Sieve | undefined;

  /**
   * The secrets that start between `from` and `until` in the text of `bytes`, in order and apart. The
   * stretch ends at `until`, or after a secret that lies across that place.
   */
  find(bytes: Uint8Array, text: string, from: number, until: number): { secrets: Secret[]; end: number } {
    const { secrets: found, end } = this.#keys.find(text, from, until);
    const isClean = from === 0 && until === text.length && this.#isKnownClean(bytes);
    const secrets = merged(isClean ? found : found.concat(secretsByRules(text, from, end)));
    return { secrets, end: Math.max(end, secrets.at(-1)?.end ?? 0) };
  }

  /** Nearly every stretch has no secret, which a few of its lines are enough to show. */
  #isKnownClean(lines: Uint8Array): boolean {
    this.#bytes += lines.length;
    if (this.#bytes <= SIEVE_BYTES) return false;
    this.#sieve ??= new Sieve();
    const doubtful = toText(this.#sieve.linesOf(lines));
    return secretsByRules(doubtful, 0, doubtful.length).length === 0;
  }
}

function secretsByRules(text: string, from: number, until: number): Secret[] {
  const found: Secret[] = [];
  groups ??= createRuleGroups();
  for (const group of groups) addByGroup(found, group, text, from, until);
  return found;
}

function addByGroup(found: Secret[], { cue, rules }: RuleGroup, text: string, from: number, until: number): void {
  for (cue.lastIndex = from; cue.test(text); ) {
    const start = text.lastIndexOf('\n', cue.lastIndex - 1) + 1;
    const end = (text.indexOf('\n', cue.lastIndex) + 1 || text.length + 1) - 1;
    const line = text.slice(start, end);
    for (const rule of rules) {
      for (const secret of secretsBy(rule, line, Math.max(0, from - start), until - start)) {
        found.push({ ...secret, start: start + secret.start, end: start + secret.end });
      }
    }
    cue.lastIndex = end;
  }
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

/** Several rules may find one secret, each to its own extent. */
function merged(secrets: Secret[]): Secret[] {
  const apart: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && secret.start < last.end) apart[apart.length - 1] = { ...last, end: Math.max(last.end, secret.end) };
    else apart.push(secret);
  }
  return apart;
}
