import { badOption } from '../base/errors.ts';
import type { Span } from '../base/text.ts';
import { quoted } from '../options/option.ts';
import type { RestoreCall, RestoreSelection, Search } from './contract.ts';

const SELECTORS = ['lines', 'bytes', 'find', 'grep', 'pointer', 'query'] as const;
/** At three bytes a character, this still fits in the overlap between the segments of a huge line. */
const MAX_FIND_CHARS = 4000;
const MAX_CONTEXT = 10_000;
/** Each range takes a pass over the original. */
const MAX_RANGES = 100;

export interface MatchSelection {
  readonly kind: 'matches';
  readonly search: Search;
  readonly context: number;
  readonly from: number;
}

/** Counted from 1, with both included. */
export interface LineRange {
  readonly first: number;
  readonly last: number;
}

export interface QuerySelection {
  readonly kind: 'query';
  readonly query: string;
  readonly fields: readonly string[] | undefined;
  readonly from: number;
}

export interface PointerSelection {
  readonly kind: 'pointer';
  /** Absent when only fields are asked for. */
  readonly path: readonly string[] | undefined;
  readonly fields: readonly string[] | undefined;
  readonly from: number;
}

export type CheckedSelection =
  | MatchSelection
  | QuerySelection
  | PointerSelection
  | ({ readonly kind: 'lines' } & LineRange)
  | { readonly kind: 'ranges'; readonly ranges: readonly LineRange[]; readonly from: number }
  | { readonly kind: 'bytes'; readonly span: Span };

/** Checks a selection before anything is read. */
export async function parseSelection(
  selection: RestoreSelection,
  spell: RestoreCall['spell'],
): Promise<CheckedSelection> {
  const refuse = (option: string, why: string): never => {
    throw badOption(`${spell(option)} ${why}`, option);
  };
  const fields = selection.fields?.length ? selection.fields : undefined;
  const [selector = fields ? 'pointer' : 'lines', second] = SELECTORS.filter((key) => selection[key] !== undefined);
  if (second) refuse(second, `cannot be used with ${spell(selector)}`);
  if (fields && selector !== 'pointer' && selector !== 'query')
    refuse('fields', `cannot be used with ${spell(selector)}`);
  const { [selector]: typed = ':', context = 0, from = 0 } = selection;
  const malformed = (wanted: string): never => refuse(selector, `must be ${wanted}; got ${quoted(typed)}`);
  if (context > MAX_CONTEXT) refuse('context', `must be at most ${MAX_CONTEXT}`);
  if (from > 0 && (selector === 'lines' || selector === 'bytes') && !typed.includes(',')) {
    refuse('from', `needs ${spell('find')} or ${spell('grep')}, or another selection of several parts`);
  }

  switch (selector) {
    case 'lines': {
      const parts = typed.split(',');
      if (parts.length > MAX_RANGES) malformed(`at most ${MAX_RANGES} ranges`);
      const ranges = parts.map((part) => parseLines(part.trim(), context) ?? malformed('A:B, with 1 <= A <= B'));
      const [only] = ranges;
      return only && ranges.length === 1
        ? { kind: 'lines', ...only }
        : { kind: 'ranges', ranges: merged(ranges), from };
    }
    case 'bytes':
      return { kind: 'bytes', span: parseRange(typed, 0) ?? malformed('A:B, with 0 <= A <= B') };
    case 'pointer': {
      if (selection.pointer === undefined) return { kind: 'pointer', path: undefined, fields, from };
      const path =
        parsePointer(typed) ??
        malformed('a JSON pointer, such as /items/0/id, with ~1 for a / and ~0 for a ~ inside a key');
      return { kind: 'pointer', path, fields, from };
    }
    case 'query':
      return { kind: 'query', query: typed.trim() || malformed('a few words'), fields, from };
    case 'find':
      if (typed === '' || typed.includes('\n') || typed.length > MAX_FIND_CHARS) {
        malformed(`one line of 1 to ${MAX_FIND_CHARS} characters`);
      }
      return { kind: 'matches', search: searchFor(typed), context, from };
    case 'grep': {
      const { compilePattern } = await import('#pattern');
      return { kind: 'matches', search: compilePattern(typed, 'grep', spell('grep')), context, from };
    }
  }
}

function parseLines(typed: string, context: number): LineRange | undefined {
  // A marker says `[lines 2-9]`, and readers copy that.
  const range = typed.replace(/^(\d+)(?:-(\d+))?$/, (_, first, last = first) => `${first}:${last}`);
  const span = parseRange(range, 1);
  return span && { first: Math.max(1, span.start - context), last: span.end + context };
}

/** In the order of the original, with those that overlap or touch made one. */
function merged(ranges: readonly LineRange[]): LineRange[] {
  const apart: LineRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.first - b.first)) {
    const before = apart.at(-1);
    if (!before || range.first > before.last + 1) apart.push(range);
    else apart[apart.length - 1] = { first: before.first, last: Math.max(before.last, range.last) };
  }
  return apart;
}

function parseRange(typed: string, least: number): Span | undefined {
  const ends = /^(\d*):(\d*)$/.exec(typed);
  if (!ends) return undefined;
  const start = ends[1] ? Number(ends[1]) : least;
  const end = ends[2] ? Number(ends[2]) : Number.POSITIVE_INFINITY;
  return least <= start && start <= end ? { start, end } : undefined;
}

/** RFC 6901. */
function parsePointer(typed: string): string[] | undefined {
  if (/^[^/]|~(?![01])/.test(typed)) return undefined;
  const [, ...tokens] = typed.split('/');
  return tokens.map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
}

function searchFor(wanted: string): Search {
  return (text, from) => {
    const start = text.indexOf(wanted, from);
    return start < 0 ? undefined : { start, end: start + wanted.length };
  };
}
