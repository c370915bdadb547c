// How lines relate: which heads which, and which follows which.
import type { Kind } from '../signals/traits.ts';
import { STREAM_NAME } from '../signals/vocabulary.ts';
import type { Line, LogLine, ScannedLine } from './line.ts';

/** A line that is indented further heads nothing, which bounds the chain of parents. */
const MAX_HEADING_INDENT = 48;
/** A label names a stream once its lines have given way to those of another label this often. */
const LEAST_SWITCHES = 2;
const LEAST_NAME_CHARS = 12;
const MAX_TITLES_A_PAIR = 64;
const MAX_REPORT_LINES = 80;
const HUNK_LINE = /^\s*(?:[-+\\?]|@@|$)/;

/** Links each line, in order, to what heads it: by indentation and by banners. */
export class Outline {
  #heading: ScannedLine | undefined;
  #banner: ScannedLine | undefined;
  #previous: ScannedLine | undefined;
  /** The banner that governed before the latest one. */
  #outer: ScannedLine | undefined;
  /** The latest banner turned out to be the `--- old` line of a diff, which heads its hunks and no more. */
  #diff: ScannedLine | undefined;

  add(line: ScannedLine): void {
    const { kind, indent, fill, role } = line.template;
    this.#followDiff(line);
    this.#previous = line;
    if (role !== undefined && role !== 'noise') this.#banner = undefined;
    if (kind !== 'blank') {
      let parent = this.#heading;
      while (parent && parent.template.indent >= indent) parent = parent.parent;
      line.parent = parent;
      this.#heading = kind === 'source' || indent > MAX_HEADING_INDENT ? parent : line;
    }
    if (kind === 'banner') {
      // Banners nest by their fill character: one that is in use already closes all that came after it.
      let same = this.#banner;
      while (same && same.template.fill !== fill) same = same.banner;
      line.banner = same ? same.banner : this.#banner;
      this.#outer = this.#banner;
      this.#banner = line;
    } else {
      if (kind === 'pass' && indent < 4) this.#banner = undefined;
      line.banner = this.#banner;
    }
  }

  #followDiff(line: ScannedLine): void {
    const banner = this.#banner;
    if (banner?.template.fill !== '-') return;
    if (banner === this.#diff) {
      const isInHunk = line.template.indent > banner.template.indent || HUNK_LINE.test(line.body);
      if (!isInHunk || line.template.kind === 'banner') this.#banner = this.#outer;
    } else if (banner === this.#previous && opensDiff(banner, line)) this.#diff = banner;
  }
}

/** Whether these are the `--- old` and `+++ new` lines of a unified diff. */
export const opensDiff = (line: LogLine, next: LogLine | undefined): boolean =>
  next !== undefined && /^\s*--- /.test(line.body) && /^\s*\+{3} /.test(next.body);

/**
 * Links a log's candidates to their neighbours. Where a tool such as turbo or compose interleaves several programs'
 * output, a line's neighbours and headings are those with its own label.
 */
export function linkLog(lines: readonly ScannedLine[]): void {
  markStreams(lines);
  const outlines = new Map<string, Outline>();
  const lasts = new Map<string, ScannedLine>();
  for (const line of lines) {
    if (lines[line.index - 1]?.number !== line.number - 1) lasts.clear();
    line.above = lasts.get(line.stream);
    if (line.above) line.above.below = line;
    lasts.set(line.stream, line);
    if (line.stream === '') continue;
    const outline = outlines.get(line.stream) ?? new Outline();
    outlines.set(line.stream, outline);
    outline.add(line);
  }
  markNamedReports(lines);
}

function markStreams(lines: readonly ScannedLine[]): void {
  const labelled = lines.filter(({ template }) => template.hasPrefix);
  const labels = labelled.map(({ text }) => STREAM_NAME.exec(text)?.[0].trim() ?? '');
  const switches = new Map<string, number>();
  labels.forEach((label, at) => {
    const next = labelled[at + 1]?.index === (labelled[at] as Line).index + 1 ? labels[at + 1] : '';
    if (label && next && next !== label) switches.set(label, (switches.get(label) ?? 0) + 1);
  });
  labelled.forEach((line, at) => {
    if ((switches.get(labels[at] as string) ?? 0) >= LEAST_SWITCHES) line.stream = labels[at] as string;
  });
}

/**
 * Some runners list the failed tests first, and later head each report with the bare name. Others put the name
 * between two rules. Such a line is made the banner of what follows it.
 */
function markNamedReports(lines: readonly ScannedLine[]): void {
  const titles = new Map<number, Line[]>();
  let name: ScannedLine | undefined;
  for (const line of lines) {
    const { kind, words } = line.template;
    if (kind === 'title') {
      for (let at = 1; at < words.length; at += 1) {
        const pair = pairAt(words, at - 1);
        const known = titles.get(pair) ?? [];
        if (known.length === 0) titles.set(pair, known);
        if (known.length < MAX_TITLES_A_PAIR) known.push(line);
      }
    }
    const { above } = line;
    const startsParagraph = above?.template.kind === 'blank';
    const isFramed = kind === 'plain' && isRule(above) && isRule(line.below);
    const isNamed = (kind === 'plain' || kind === 'message') && startsParagraph && namesFailedTest(line, titles);
    if (isFramed || isNamed) name = line;
    else if (!above || endsReport(line) || (isRule(line) && above !== name)) name = undefined;
    else if (name && line.number - name.number <= MAX_REPORT_LINES) line.banner = name;
    if (name === line) line.isName = true;
  }
}

const ENDING_KINDS = new Set<Kind>(['pass', 'totals', 'title', 'banner', 'caption']);
const endsReport = ({ template }: Line): boolean => template.role !== undefined || ENDING_KINDS.has(template.kind);
const isRule = (line: Line | undefined): boolean => line?.template.kind === 'blank' && /^([-=*#])\1{9}/.test(line.text);
const pairAt = (words: readonly number[], at: number): number => ((words[at] ?? 0) * 31 + (words[at + 1] ?? 0)) | 0;

function namesFailedTest(line: Line, titles: ReadonlyMap<number, readonly Line[]>): boolean {
  const candidates = line.template.words.length >= 2 ? titles.get(pairAt(line.template.words, 0)) : undefined;
  const name = line.text.trim();
  // The name comes right after the title's mark, where a message that the title also quotes does not.
  return (
    name.length >= LEAST_NAME_CHARS &&
    (candidates ?? []).some(({ text }) => text.slice(0, name.length + 24).includes(name))
  );
}
