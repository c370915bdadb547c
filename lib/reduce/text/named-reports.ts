import type { Kind } from '../signals/traits.ts';
import { follows, type Line, type ScannedLine } from './line.ts';

const LEAST_NAME_CHARS = 12;
const MAX_TITLES_A_PAIR = 64;
const MAX_REPORT_LINES = 80;

/**
 * Some runners list the failed tests first, and later head each report with the bare name. Others put the name
 * between two rules. Such a line is made the banner of what follows it.
 */
export function markNamedReports(lines: readonly ScannedLine[]): void {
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
    const above = lines[line.index - 1];
    const startsParagraph = follows(line, above) && above?.template.kind === 'blank';
    const isFramed = kind === 'plain' && isRule(above) && isRule(lines[line.index + 1]);
    const isNamed = (kind === 'plain' || kind === 'message') && startsParagraph && namesFailedTest(line, titles);
    if (isFramed || isNamed) name = line;
    else if (!follows(line, above) || endsReport(line) || (isRule(line) && above !== name)) name = undefined;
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
