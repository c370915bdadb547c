// What a text looks like, judged from its start. A shape says how to find the units, and speaks for a listing.

import { anyOf } from '../signals/patterns.ts';
import { cellsOf, FIELD, hitIn, isField, pathIn } from '../signals/rows.ts';
import type { PurposeKind } from './command/purpose.ts';

export type Shape =
  | { readonly kind: 'hits' | 'paths' | 'html' | 'document' }
  | { readonly kind: 'help' | 'dry run' }
  | { readonly kind: 'table'; readonly separator: RegExp }
  /** Mostly `key: value`, as in YAML, `kubectl describe` and `env`. */
  | { readonly kind: 'fields' }
  | { readonly kind: 'xml' }
  /** Data as a language prints it, such as a Python dict. */
  | { readonly kind: 'literal' }
  /** Drawn with branches, as dependencies are. */
  | { readonly kind: 'tree' }
  /** A few huge lines, in which a query can only find its answer part by part. */
  | { readonly kind: 'sentences' };

const JUDGED_LINES = 200;
const SAMPLED_RUN = 10;
const JUDGED_LINE_CHARS = 300;

/** After its place a diagnostic has a severity or a rule's code, where a search hit has source text. */
const DIAGNOSTIC =
  /^\S+?(?::\d+(?::\d+)?|\(\d+,\d+\)):? (?:- )?(?:(?:fatal )?error|warning|note|[A-Z]{1,5}\d{2,5}|[CEFRW]:)/i;
const PROSE = anyOf([
  /^(?:[-*>] |\s{0,4})(?:[^\s\d:=/]{1,24} ){7}/, // It is wise to read the error that it gives
  /^[\u3040-\u9fff\uac00-\ud7af]{12}/, // これは日本語で書かれた長い文章です
]);
const SENTENCE = /(?: [a-z]{1,16}[,.]?){6} /;
export const MARKDOWN_HEADING = /^(#{1,6}) \S/;
export const FENCE = /^\s{0,8}(?:```|~~~)/;
const FLAG = /^\s+(?:-\w, )?--?[a-z][\w-]*(?:[ =,[]|$)/i;
const DRY_RUN = /^.{0,40}?\b(?:would \w|dry.?run\b)/i;
const LITERAL = /^\s*(?:[A-Za-z]\w* ?)?(?:[[({]\s*(?:[A-Z]\w* ?(?=[({]))?){1,4}(?:'[^'\n]*': |\w+(?:: |=\S))/;
const BRANCH = /^(?:\[INFO\] )?[\s|│]*(?:[├└]─|[+\\|`]-+ )/;
/** One word with separators in it, as the name of a target, a package or a test is. */
const NAME = /^(?=.*\w[/:.]+\w)[^\s,;|=]+$/;
const SEPARATORS = [/\t/, /\s*[|│]\s*/, /,/, /;/, / {2,}/];
/** A header of an HTTP response, or a few lines from a wrapper, may come first. */
const PREAMBLE = /(?:[^<\r\n].{0,300}\r?\n|\r?\n){0,30}?\s{0,99}/.source;

export const isProse = (shape: Shape | undefined): boolean =>
  shape?.kind === 'document' || shape?.kind === 'html' || shape?.kind === 'sentences';

/** Markup and data are never a log, whatever they report. */
export function markupOf(start: string): { readonly kind: 'xml' | 'html' | 'literal' } | undefined {
  if (LITERAL.test(start.slice(0, 300)) && !/\n[^\s\]})[{(]/.test(start)) return { kind: 'literal' };
  if (!start.slice(0, 4000).includes('<')) return undefined;
  const isHtml = new RegExp(`^${PREAMBLE}<(?:!doctype html|html)\\b`, 'i').test(start);
  if (!isHtml && !/^\s*<(?:\?xml\b|!--|[A-Za-z][\w:.-]*(?:\s|>))/.test(start)) return undefined;
  // A host may wrap any output in a tag or two, and a log may quote a page.
  const lines = start.split('\n', 2000);
  const tags = start.match(/<\/[A-Za-z]|\/>/g)?.length ?? 0;
  if (!/^\s*<(?:\?xml|!doctype|testsuite)/i.test(start) && tags < Math.max(8, lines.length / 4)) return undefined;
  return { kind: isHtml || /<\/(?:div|li|td|h[1-3])>/.test(start.slice(0, 8000)) ? 'html' : 'xml' };
}

export const isTree = (lines: readonly string[]): boolean =>
  lines.filter((line) => BRANCH.test(line)).length >= 0.4 * lines.length;

/** Where the command searched or listed files, fewer hits or paths are enough. */
export function shapeOf(firstLines: readonly string[], purpose: PurposeKind): Shape | undefined {
  const isSearch = purpose === 'search';
  const filled = firstLines.filter((line) => line.trim() !== '' && line !== '--');
  if (filled.length === 0) return undefined;
  const step = Math.ceil(filled.length / JUDGED_LINES);
  // Runs of lines, since every third line may be the same field of each record.
  const lines = filled
    .filter((_, at) => Math.floor(at / SAMPLED_RUN) % step === 0)
    .map((line) => line.slice(0, JUDGED_LINE_CHARS));
  const shareOf = (test: (line: string) => unknown): number => lines.filter(test).length / Math.max(lines.length, 1);

  const hits = shareOf((line) => hitIn(line, '', isSearch));
  if (hits >= (isSearch ? 0.3 : 0.6))
    return isSearch || shareOf((line) => DIAGNOSTIC.test(line)) < 0.3 ? { kind: 'hits' } : undefined;
  if (/^\s*usage\b/i.test(filled[0] ?? '') || shareOf((line) => FLAG.test(line)) >= 0.25) return { kind: 'help' };
  if (shareOf((line) => DRY_RUN.test(line)) >= 0.3) return { kind: 'dry run' };
  if (isTree(lines)) return { kind: 'tree' };
  if (shareOf((line) => NAME.test(line)) >= 0.8) return { kind: 'paths' };
  if (isFolderByFolder(firstLines)) return { kind: 'paths' };
  if (purpose === 'files' && shareOf(pathIn) >= 0.5) return { kind: 'paths' };
  if (isMarkdown(firstLines)) return { kind: 'document' };
  const separator = SEPARATORS.find((candidate) => hasColumns(lines, candidate));
  if (separator) return { kind: 'table', separator };
  if (shareOf((line) => isField(line) || /^\s*#/.test(line)) >= 0.45) return { kind: 'fields' };
  if (shareOf(pathIn) >= 0.7) return { kind: 'paths' };
  // A log may be wordy too, but says the same again and again.
  const sentences = new Set(lines.flatMap((line) => SENTENCE.exec(line)?.[0] ?? []));
  const isDocument =
    sentences.size >= 0.15 * lines.length || shareOf((line) => PROSE.test(line) || MARKDOWN_HEADING.test(line)) >= 0.4;
  return isDocument ? { kind: 'document' } : undefined;
}

/** As `ls -R` prints it: each folder's name with a colon, its entries, and a blank line. */
function isFolderByFolder(lines: readonly string[]): boolean {
  const firsts = lines.filter((line, at) => line !== '' && lines[at - 1] === '');
  return (
    firsts.length >= 2 &&
    firsts.filter((line) => line.endsWith(':') && /^\S*[/\\]/.test(line)).length >= 0.8 * firsts.length
  );
}

/** It has headings of the second level or deeper, which comments and TAP's remarks never are. */
function isMarkdown(lines: readonly string[]): boolean {
  const subheadings = lines.filter((line, at) => /^#{2,4} [^\s#]/.test(line) && !lines[at - 1]?.startsWith('#'));
  const hasMarkup = (line: string): boolean =>
    FENCE.test(line) || /^[-*] |^\| |\]\(|\*\*/.test(line) || PROSE.test(line);
  const isUnindented = (line: string): boolean => /^[^\s#]/.test(line) && !FIELD.test(line);
  const marked = lines.filter((line) => hasMarkup(line) && isUnindented(line));
  return subheadings.length >= 2 && marked.length >= lines.length / 12;
}

/** Nearly all lines have three cells or more, and about as many as each other. */
function hasColumns(lines: readonly string[], separator: RegExp): boolean {
  const middle = lines.slice(lines.length >> 1, (lines.length >> 1) + 3);
  if (lines.length < 5 || !middle.some((line) => separator.test(line.trim()))) return false;
  const counts = lines.map((line) => cellsOf(line, separator).length);
  const usual = counts.toSorted((a, b) => a - b)[counts.length >> 1] ?? 0;
  return (
    usual >= 3 && counts.filter((count) => count >= 3 && Math.abs(count - usual) <= 1).length >= 0.9 * lines.length
  );
}
