import { Prefilter } from './prefilter.ts';
import { PrivateKeys } from './private-key.ts';
import { type Rule, type RuleGroup, SEARCH_REACH, type Secret } from './rule.ts';
import { ruleGroups } from './rules.ts';

/** From here on, a stream is long enough to repay the prefilter's slow start. */
export const PREFILTER_BYTES = 1 << 20;
let prefilter: Prefilter | undefined;

type Span = readonly [start: number, end: number];

/** Finds the secrets in the blocks of one stream, which it must be given in order. */
export class Finder {
  readonly #keys = new PrivateKeys();
  #bytes = 0;

  /**
   * The secrets that start between `from` and `until` in the text of `bytes`, sorted and not overlapping. The
   * block ends at `until`, or after a secret that lies across that place.
   */
  find(bytes: Uint8Array, text: string, from: number, until: number): { secrets: Secret[]; end: number } {
    const { secrets: found, end } = this.#keys.find(text, from, until);
    const spans = this.#spansToSearch(bytes, text);
    ruleGroups().forEach((group, at) => {
      for (const line of linesFound(group.search, text, from, spans[at] ?? [[0, text.length]]))
        addSecrets(found, group, text, line, [from, end]);
    });
    const secrets = merged(found);
    return { secrets, end: Math.max(end, secrets.at(-1)?.end ?? 0) };
  }

  /** For each group, the parts of the text in which a match of its search may start, if that is known. */
  #spansToSearch(bytes: Uint8Array, text: string): (Span[] | undefined)[] {
    this.#bytes += bytes.length;
    if (this.#bytes <= PREFILTER_BYTES) return [];
    prefilter ??= new Prefilter(ruleGroups());
    const { starts, length } = prefilter.stretches(bytes);
    // A character's index is less than that of its byte by at most the difference of the lengths.
    const before = bytes.length - text.length + SEARCH_REACH;
    return ruleGroups().map(
      ({ keywords }, at) => keywords && starts[at]?.map((start): Span => [start - before, start + length]),
    );
  }
}

/** The lines in which a match starts inside one of the spans, which are in order and may overlap. */
function linesFound(search: RegExp, text: string, from: number, spans: readonly Span[]): Span[] {
  const lines: Span[] = [];
  let searched = from;
  for (const span of spans) {
    const head = text.slice(0, span[1] + SEARCH_REACH);
    for (search.lastIndex = Math.max(searched, span[0]); search.test(head); search.lastIndex = searched) {
      const start = text.lastIndexOf('\n', search.lastIndex - 1) + 1;
      searched = (text.indexOf('\n', search.lastIndex) + 1 || text.length + 1) - 1;
      lines.push([start, searched]);
    }
    searched = Math.max(searched, span[1]);
  }
  return lines;
}

/** Adds the secrets of a line that start within `wanted`. */
function addSecrets(found: Secret[], group: RuleGroup, text: string, [start, end]: Span, wanted: Span): void {
  const line = text.slice(start, end);
  for (const rule of group.rules()) {
    if (rule.keyword && !line.includes(rule.keyword)) continue;
    for (const secret of secretsBy(rule, line, Math.max(0, wanted[0] - start), wanted[1] - start)) {
      found.push({ ...secret, start: start + secret.start, end: start + secret.end });
    }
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

/** Joins overlapping secrets, as several rules may find the same one. */
function merged(secrets: Secret[]): Secret[] {
  const apart: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && secret.start < last.end)
      apart[apart.length - 1] = {
        ...last,
        end: Math.max(last.end, secret.end),
        isHandle: last.isHandle ?? secret.isHandle,
      };
    else apart.push(secret);
  }
  return apart;
}
