/** What most lines of a text look like, if that is something that an agent asks to see. */
export type Shape =
  /** A `notice` is a help page or a dry run. */
  { readonly kind: 'hits' | 'paths' | 'prose' | 'notice' } | { readonly kind: 'table'; readonly separator: RegExp };

export const HIT = /^((?:[A-Z]:)?[^\s:]{0,240}[./][^\s:]{1,80}|[A-Z][a-z]+file)[:-]/;
const NUMBERED_HIT = /^(?:[A-Z]:)?[^\s:]{0,240}[./][^\s:]{1,80}(?::\d+:|-\d+-|:(?![:\d]| \w))/;
/** After its place a diagnostic has a severity or a rule's code, where a search hit has source text. */
const DIAGNOSTIC =
  /^\S+?(?::\d+(?::\d+)?|\(\d+,\d+\)):? (?:- )?(?:(?:fatal )?error|warning|note|[A-Z]{1,5}\d{2,5}|[CEFRW]:)/i;
export const PATH = /(?:^|\s)((?:[\w@.~$+-]{0,120}[/\\])+[^\s/\\]*)\s*$/;
const PROSE = /^#{1,6} \S|^(?:[-*>] |\s{0,4})(?:[^\s\d:=/]{1,24} ){7}|^[\u3040-\u9fff\uac00-\ud7af]{12}|^\s+--?[a-z]/;
const DRY_RUN = /^.{0,40}?\b(?:would \w|dry.?run\b)/i;
const SEPARATORS = [/\t/, /\s*\|\s*/, /,/, /;/, / {2,}/];

export function shapeOf(firstLines: readonly string[]): Shape | undefined {
  const lines = firstLines.filter((line) => line.trim() !== '').map((line) => line.slice(0, 300));
  const shareOf = (pattern: RegExp): number =>
    lines.filter((line) => pattern.test(line)).length / Math.max(lines.length, 1);
  if (shareOf(NUMBERED_HIT) >= 0.6) return shareOf(DIAGNOSTIC) < 0.3 ? { kind: 'hits' } : undefined;
  if (/^\s*usage\b/i.test(lines[0] ?? '') || shareOf(DRY_RUN) >= 0.3) return { kind: 'notice' };
  const separator = SEPARATORS.find((candidate) => hasColumns(lines, candidate));
  if (separator) return { kind: 'table', separator };
  if (shareOf(PATH) >= 0.7) return { kind: 'paths' };
  return shareOf(PROSE) >= 0.4 ? { kind: 'prose' } : undefined;
}

/** Nearly all lines have three cells or more, and about as many as each other. */
function hasColumns(lines: readonly string[], separator: RegExp): boolean {
  const middle = lines.slice(lines.length >> 1, (lines.length >> 1) + 3);
  if (lines.length < 5 || !middle.some((line) => separator.test(line.trim()))) return false;
  const counts = lines.map((line) => line.trim().split(separator).length);
  const usual = counts.toSorted((a, b) => a - b)[counts.length >> 1] ?? 0;
  return (
    usual >= 3 && counts.filter((count) => count >= 3 && Math.abs(count - usual) <= 1).length >= 0.9 * lines.length
  );
}
