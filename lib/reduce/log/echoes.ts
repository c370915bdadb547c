import type { Line } from '../lines/line.ts';

/** Words that a runner puts around a test's name, and durations. */
const FRAMING =
  /\b(?:fail(?:ed|ure)?|error|stdout|stderr|at|setup|teardown|of|collecting|test|run|not ok \d+|subtest)\b|\d[\d.]* ?(?:ms|s|%)|^\s*\d+\)/gi;

export function nameTokensOf(line: Line): string[] {
  return [
    ...new Set(
      line.text
        .slice(0, 400)
        .replace(FRAMING, ' ')
        .match(/[A-Za-z\d\xc0-\u1fff][\w\xc0-\u1fff]*/g),
    ),
  ];
}

/** Finds which report a line in a list of failed tests is about. Runners name each failure two or three times. */
export class NameIndex<Report> {
  readonly #byToken = new Map<string, { readonly tokens: readonly string[]; readonly report: Report }[]>();

  add(heading: Line, report: Report): void {
    const entry = { tokens: nameTokensOf(heading), report };
    for (const token of entry.tokens) {
      const entries = this.#byToken.get(token);
      if (entries) entries.push(entry);
      else this.#byToken.set(token, [entry]);
    }
  }

  /** The report whose name holds all of the title's, or the longest that the title holds. */
  find(title: Line): Report | undefined {
    const tokens = nameTokensOf(title);
    const lists = tokens.flatMap((token) => [this.#byToken.get(token) ?? []]).filter((list) => list.length > 0);
    const rarest = lists.sort((a, b) => a.length - b.length).slice(0, 2);
    let best: { readonly shared: number; readonly report: Report } | undefined;
    for (const entry of rarest.flatMap((list) => list.slice(0, 64))) {
      const shared = entry.tokens.filter((token) => tokens.includes(token)).length;
      const isSame = shared === Math.min(tokens.length, entry.tokens.length);
      if (isSame && shared > (best?.shared ?? 0)) best = { shared, report: entry.report };
    }
    return best?.report;
  }
}
