import { PrivateKeys } from './private-key.ts';
import type { Rule, RuleGroup, Secret } from './rule.ts';
import { createRuleGroups } from './rules.ts';

/** Compiling the rules takes longer than screening a short text, so every stream shares them. */
let groups: readonly RuleGroup[] | undefined;

/** Finds the secrets in the stretches of one stream, which it must be given in order. */
export class Finder {
  readonly #keys = new PrivateKeys();

  /**
   * The secrets that start between `from` and `until`, in order and apart, with the text around them in sight. The
   * stretch ends at `until`, or after a secret that lies across that place.
   */
  find(text: string, from: number, until: number): { secrets: Secret[]; end: number } {
    const { secrets: found, end } = this.#keys.find(text, from, until);
    groups ??= createRuleGroups();
    for (const group of groups) addByGroup(found, group, text, from, end);
    const secrets = merged(found);
    return { secrets, end: Math.max(end, secrets.at(-1)?.end ?? 0) };
  }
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
