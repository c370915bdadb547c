// Hands the lines after a secret's name to whatever reads them: a table, or a YAML block.
import { blockAfter, settingIn } from './blocks.ts';
import { inColoured, withoutColour } from './plain.ts';
import { type Follower, type Secret, type Span, shifted } from './rule.ts';
import { RULER, readTableLine } from './tables.ts';
import { readTuples } from './tuples.ts';

/** What a log, a viewer, grep or a diff puts before every line. */
const MARGINS = [
  /^(?:[^\t]{1,100}\t[^\t]{1,100}\t)?\d{4}-\d\d-\d\dT[\d:.]{8,18}Z /,
  /^ {0,6}\d{1,7}[\t→]/,
  /^(?:[\w./-]{1,200}\.\w{1,8}[:-](?:\d{1,7}[:-])?|\d{1,7}[:-](?!\d))/,
  /^[\w.-]{1,60}[-_]\d{1,2} {1,30}\| /,
  /^\+(?![-=+])/,
];
/** A longer line is a document of its own, and no row of headings. */
const MOST_OPENER_CHARS = 4000;
/** How far back the line above is looked for. */
const ABOVE_CHARS = 2000;
const ESCAPED_BREAK = /(?<!\\)(?:\\{1,2}r)?\\{1,2}n|(?<!\\)(?:\\\\){0,8}"/g;

/** Follows one sequence of lines. */
class Lines {
  #follower: Follower | undefined;
  #margin: RegExp | undefined;

  get isFollowing(): boolean {
    return this.#follower !== undefined;
  }

  /** The secrets of a line without colour. `before` gives the text before it, and is passed if it may open something. */
  read(line: string, before?: () => string): readonly Secret[] {
    if (this.#follower) {
      const margin = this.#margin?.exec(line)?.[0].length ?? 0;
      const secrets = this.#follower(line.slice(margin));
      if (!secrets) this.#follower = undefined;
      else if (secrets.length > 0 || !before) return shifted(secrets, margin);
    }
    if (!before) return [];
    const margin = MARGINS.find((pattern) => pattern.test(line));
    const inside = (text: string): string => (margin ? text.replace(margin, '') : text);
    const rest = inside(line);
    const linesAbove = (): string[] => before().split(/\r?\n/).slice(0, -1).map(inside);
    const { secrets = [], follower } =
      readTuples(rest) ?? (line.length > MOST_OPENER_CHARS ? {} : openedBy(rest, linesAbove));
    if (follower) [this.#follower, this.#margin] = [follower, margin];
    return shifted(secrets, line.length - rest.length);
  }
}

/** What a line with a secret's name opens, or holds itself in view of the lines above. */
function openedBy(line: string, linesAbove: () => string[]): { secrets?: Secret[]; follower?: Follower | undefined } {
  const [follower, setting] = [blockAfter(line), settingIn(line, linesAbove)];
  if (follower || setting) return { follower, secrets: setting ? [setting] : [] };
  return readTableLine(
    line,
    () =>
      linesAbove()
        .slice(-3)
        .findLast((text) => !RULER.test(text)) ?? '',
  );
}

/** Reads the blocks of one stream, which it must be given in order. */
export class Followers {
  readonly #lines = new Lines();

  /** `named` are the lines with a secret's name, in order. `behind` is the text before `from`. */
  find(text: string, [from, until]: Span, named: readonly Span[], behind: string): Secret[] {
    const found: Secret[] = [];
    let next = 0;
    for (let start = from; start < until; ) {
      while ((named[next]?.[1] ?? until) < start) next += 1;
      if (!this.#lines.isFollowing) start = Math.max(start, named[next]?.[0] ?? until);
      if (start >= until) break;
      const end = (text.indexOf('\n', start) + 1 || text.length + 1) - 1;
      const line = text.slice(start, text[end - 1] === '\r' ? end - 1 : end);
      const plain = withoutColour(line);
      const isNamed = (named[next]?.[0] ?? until) <= start;
      const lead = text.slice(Math.max(from, start - ABOVE_CHARS), start);
      const before = (): string => withoutColour((behind.slice(-ABOVE_CHARS) + lead).slice(-ABOVE_CHARS));
      // A line that comes in parts is neither a row nor a value.
      const isWhole = end <= until && (start === 0 || text[start - 1] === '\n');
      const secrets = [
        ...(isWhole ? this.#lines.read(plain, isNamed ? before : undefined) : []),
        ...(isNamed && plain.includes('\\n') ? inStrings(plain) : []),
      ];
      for (const secret of shifted(inColoured(line, secrets), start)) if (secret.start < until) found.push(secret);
      start = end + 1;
    }
    return found;
  }
}

/** The same for the lines that the strings of a line of JSON hold. */
function inStrings(json: string): Secret[] {
  const found: Secret[] = [];
  let [lines, above, start] = [new Lines(), ['', ''], 0];
  for (const { index, 0: end } of json.matchAll(ESCAPED_BREAK)) {
    const isLast = end.endsWith('"');
    if (!isLast || lines.isFollowing) {
      // Two characters for two, so that places stay as they are.
      const line = json
        .slice(start, index)
        .replace(/\\[\\t"]/g, (pair) => ({ '\\t': ' \t', '\\"': ' "' })[pair] ?? pair);
      const before = /pass|pwd|secret|token|key/i.test(line) ? () => `${above.join('\n')}\n` : undefined;
      for (const secret of shifted(lines.read(line, before), start)) {
        // A mask never splits an escape.
        const isCut = /[\\ ]/.test(json.charAt(secret.end - 1));
        const from = secret.start - Number(json[secret.start - 1] === '\\' && json[secret.start] === '"');
        if (!isCut && json[from - 1] !== '\\')
          found.push({ ...secret, start: from, isContinuation: secret.isContinuation === true && found.length > 0 });
      }
      above = [above[1] ?? '', line];
    }
    if (isLast) [lines, above] = [new Lines(), ['', '']];
    start = index + end.length;
  }
  return found;
}
