// A log's lines: what each one is, which heads which, and which follows which.
import type { Input, Lines } from '../../input/lines.ts';
import { Templates } from '../../signals/templates.ts';
import { compileForms, type Kind } from '../../signals/traits.ts';
import { STREAM_NAME, STREAM_PREFIX } from '../../signals/vocabulary.ts';
import type { Draft } from '../../tree.ts';
import { judgeInContext } from './context.ts';
import type { LogLine } from './line.ts';

type OpenLine = Draft<LogLine>;

export interface LogLines extends Lines<LogLine> {
  readonly templates: Templates;
  /** A rule knows its CI runner, or its lines have time stamps that a runner may have put there. */
  readonly isCiLog: boolean;
}

/** Judges each line, and links it to its neighbours and headings. */
export function readLogLines(input: Input): LogLines {
  const { start, thinned } = input;
  const templates = thinned?.templates ?? new Templates(start.rules);
  compileForms(start.text);
  const outline = new Outline();
  let isInScript = false;
  const read = input.read(({ start, end, index, number, stamp, whole, text, before, after, template: known }) => {
    const template = known ?? templates.add(whole.endsWith('\r') ? text : whole);
    const startsPart = template.role !== undefined && template.role !== 'noise';
    if (startsPart) isInScript = template.role === 'step';
    const body = template.hasPrefix ? text.replace(STREAM_PREFIX, '') : text;
    // biome-ignore format: one line for the fields of a line, and one for those of a log's
    const line: OpenLine = {
      start, end, index, number, stamp, whole, text, before, after, template, body, isScript: isInScript && !startsPart,
      stream: '', above: undefined, below: undefined, parent: undefined, banner: undefined, isName: false,
    };
    outline.add(line);
    return line;
  });
  const { lines } = read;
  markStreams(lines);
  linkStreams(lines);
  judgeInContext(lines);
  markNamedReports(lines);
  return { ...read, templates, isCiLog: start.isRunnerLog || start.stamp !== undefined };
}

/** A line that is indented further heads nothing, which bounds the chain of parents. */
const MAX_HEADING_INDENT = 48;
/** A label names a stream once its lines have given way to those of another label this often. */
const LEAST_SWITCHES = 2;
const LEAST_NAME_CHARS = 12;
const MAX_TITLES_A_PAIR = 64;
const MAX_REPORT_LINES = 80;
const HUNK_LINE = /^\s*(?:[-+\\?]|@@|$)/;

/** Links each line, in order, to what heads it: by indentation and by banners. */
class Outline {
  #heading: OpenLine | undefined;
  #banner: OpenLine | undefined;
  #previous: OpenLine | undefined;
  /** The banner that governed before the latest one. */
  #outer: OpenLine | undefined;
  /** The latest banner turned out to be the `--- old` line of a diff, which heads its hunks and no more. */
  #diff: OpenLine | undefined;

  add(line: OpenLine): void {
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
      const closesBox = kind === 'blank' && this.#banner?.template.fill === '═' && line.body.startsWith('═');
      if (closesBox || (kind === 'pass' && indent < 4)) this.#banner = undefined;
      line.banner = this.#banner;
    }
  }

  #followDiff(line: OpenLine): void {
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

/** Where turbo or compose interleaves several programs' output, a line's neighbours and headings are those with its label. */
function linkStreams(lines: readonly OpenLine[]): void {
  const outlines = new Map<string, Outline>();
  const lasts = new Map<string, OpenLine>();
  let number = 0;
  for (const line of lines) {
    if (line.number > number + 1) lasts.clear();
    number = line.number;
    const above = lasts.get(line.stream);
    line.above = above;
    if (above) above.below = line;
    lasts.set(line.stream, line);
    if (line.stream === '') continue;
    const outline = outlines.get(line.stream) ?? new Outline();
    outlines.set(line.stream, outline);
    outline.add(line);
  }
}

function markStreams(lines: readonly OpenLine[]): void {
  const labelled = lines.filter(({ template }) => template.hasPrefix);
  const labels = labelled.map(({ text }) => STREAM_NAME.exec(text)?.[0].trim() ?? '');
  const switches = new Map<string, number>();
  labels.forEach((label, at) => {
    const next = labelled[at + 1]?.index === (labelled[at] as LogLine).index + 1 ? labels[at + 1] : '';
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
function markNamedReports(lines: readonly OpenLine[]): void {
  const titles = new Map<number, LogLine[]>();
  let name: OpenLine | undefined;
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
const endsReport = ({ template }: LogLine): boolean => template.role !== undefined || ENDING_KINDS.has(template.kind);
const isRule = (line: LogLine | undefined): boolean =>
  line?.template.kind === 'blank' && /^([-=*#])\1{9}/.test(line.text);
const pairAt = (words: readonly number[], at: number): number => ((words[at] ?? 0) * 31 + (words[at + 1] ?? 0)) | 0;

function namesFailedTest(line: LogLine, titles: ReadonlyMap<number, readonly LogLine[]>): boolean {
  const candidates = line.template.words.length >= 2 ? titles.get(pairAt(line.template.words, 0)) : undefined;
  const name = line.text.trim();
  // The name comes right after the title's mark, where a message that the title also quotes does not.
  return (
    name.length >= LEAST_NAME_CHARS &&
    (candidates ?? []).some(({ text }) => text.slice(0, name.length + 24).includes(name))
  );
}
