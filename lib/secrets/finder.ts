import { Followers } from './followers.ts';
import { mayTellOfPair, PAIR_CHARS, pairsIn } from './pairs.ts';
import { inColoured, splitWordSearch, withoutColour } from './plain.ts';
import { Prefilter } from './prefilter.ts';
import { PrivateKeys } from './private-key.ts';
import { merged, type Rule, type RuleGroup, SEARCH_REACH, type Secret, type Span, shifted } from './rule.ts';
import { ruleGroups } from './rules.ts';

/** From here on, a stream is long enough to repay the prefilter's slow start. */
export const PREFILTER_BYTES = 1 << 20;
let prefilter: Prefilter | undefined;

/** Enough for a name, its value's field, and the lines under that. */
const BEHIND_CHARS = 3 * PAIR_CHARS;

/** Finds the secrets in the blocks of one stream, which it must be given in order. */
export class Finder {
  readonly #keys = new PrivateKeys();
  readonly #followers = new Followers();
  #bytes = 0;
  /** The end of the blocks so far, and how much of that has come since the last line that may tell of a pair. */
  #behind = '';
  #sincePair = Number.POSITIVE_INFINITY;

  /**
   * The secrets that start between `from` and `until` in the text of `bytes`, sorted and not overlapping. The
   * block ends at `until`, or after a secret that lies across that place.
   */
  find(bytes: Uint8Array, text: string, from: number, until: number): { secrets: Secret[]; end: number } {
    const { secrets: found, end } = this.#keys.find(text, from, until);
    const spans = this.#spansToSearch(bytes, text);
    const named: Span[] = [];
    ruleGroups().forEach((group, at) => {
      for (const line of linesFound(group.search, text, spans[at] ?? [[0, text.length]])) {
        addSecrets(found, group, text, line, [from, end]);
        if (group.findsNames) named.push(line);
      }
    });
    addSplitSecrets(found, named, text, [from, end]);
    named.sort((a, b) => a[0] - b[0]);

    const followed = this.#followers.find(text, [from, end], named, this.#behind);
    const telling = named.findLast(([start, stop]) => mayTellOfPair(text.slice(start, stop)));
    const paired = telling || this.#sincePair < BEHIND_CHARS ? this.#pairs(text, [from, end]) : [];
    const secrets = merged(found.concat(followed, paired));
    const last = Math.max(end, secrets.at(-1)?.end ?? 0);
    this.#sincePair = telling ? last - telling[1] : this.#sincePair + last - from;
    this.#behind = ((last - from < BEHIND_CHARS ? this.#behind : '') + text.slice(from, last)).slice(-BEHIND_CHARS);
    return { secrets, end: last };
  }

  #pairs(text: string, [from, until]: Span): Secret[] {
    const secrets = shifted(pairsIn(this.#behind + text.slice(from)), from - this.#behind.length);
    return secrets.filter(({ start }) => start >= from && start < until);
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
function linesFound(search: RegExp, text: string, spans: readonly Span[]): Span[] {
  const lines: Span[] = [];
  // The keyword of a secret may lie in the part of a long line that has left already.
  let searched = 0;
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

/** Searches once more, without their colour, the lines in which a colour code splits a word. */
function addSplitSecrets(found: Secret[], named: Span[], text: string, [from, until]: Span): void {
  const search = splitWordSearch(text);
  const lines = search ? linesFound(search, text, [[0, text.length]]) : [];
  if (lines.length === 0) return;
  // One search of them all is much quicker than one of each.
  const plain = withoutColour(lines.map((line) => `${text.slice(...line)}\n`).join(''));
  for (const group of ruleGroups()) {
    let [at, lineStart] = [0, 0];
    for (const [start, end] of linesFound(group.search, plain, [[0, plain.length]])) {
      for (; lineStart < start; at += 1) lineStart = plain.indexOf('\n', lineStart) + 1;
      const line = lines[at] as Span;
      const secrets: Secret[] = [];
      addSecrets(secrets, group, plain.slice(start, end), [0, end - start], [0, end - start]);
      for (const secret of shifted(inColoured(text.slice(...line), secrets), line[0]))
        if (secret.start >= from && secret.start < until) found.push(secret);
      if (group.findsNames) named.push(line);
    }
  }
}

/** Adds the secrets of a line that start within `wanted`. */
function addSecrets(found: Secret[], group: RuleGroup, text: string, [start, end]: Span, wanted: Span): void {
  if (start >= wanted[1]) return;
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
    const located = locate(match);
    if (!located) continue;
    for (const secret of Array.isArray(located) ? located : [located]) {
      secrets.push(secret);
      pattern.lastIndex = Math.max(pattern.lastIndex, secret.end);
    }
  }
  return secrets;
}
