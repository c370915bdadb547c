import { badOption } from '../base/errors.ts';
import { quoted } from '../options/option.ts';
import type { RestoreCall, RestoreSelection, Search, Span } from './contract.ts';

const SELECTORS = ['lines', 'bytes', 'find', 'grep', 'pointer'] as const;
/** At three bytes a character, this still fits in the overlap between the segments of a huge line. */
const MAX_FIND_CHARS = 4000;
const MAX_CONTEXT = 10_000;

export interface MatchSelection {
  readonly kind: 'matches';
  readonly search: Search;
  readonly context: number;
  readonly from: number;
}

/** A selection that has been checked. */
export type CheckedSelection =
  | MatchSelection
  | { readonly kind: 'lines'; readonly first: number; readonly last: number }
  | { readonly kind: 'bytes'; readonly span: Span }
  | { readonly kind: 'pointer'; readonly path: readonly string[] };

/** Checks a selection before anything is read. */
export async function parseSelection(
  selection: RestoreSelection,
  spell: RestoreCall['spell'],
): Promise<CheckedSelection> {
  const refuse = (option: string, why: string): never => {
    throw badOption(`${spell(option)} ${why}`, option);
  };
  const [selector = 'lines', second] = SELECTORS.filter((key) => selection[key] !== undefined);
  if (second) refuse(second, `cannot be used with ${spell(selector)}`);
  const { [selector]: typed = ':', context = 0, from = 0 } = selection;
  const malformed = (wanted: string): never => refuse(selector, `must be ${wanted}; got ${quoted(typed)}`);
  if (context > MAX_CONTEXT) refuse('context', `must be at most ${MAX_CONTEXT}`);
  if (from > 0 && selector !== 'find' && selector !== 'grep') {
    refuse('from', `needs ${spell('find')} or ${spell('grep')}`);
  }

  switch (selector) {
    case 'lines': {
      // A marker says `[lines 2-9]`, and readers copy that.
      const range = typed.replace(/^(\d+)(?:-(\d+))?$/, (_, first, last = first) => `${first}:${last}`);
      const { start, end } = parseRange(range, 1) ?? malformed('A:B, with 1 <= A <= B');
      return { kind: 'lines', first: Math.max(1, start - context), last: end + context };
    }
    case 'bytes':
      return { kind: 'bytes', span: parseRange(typed, 0) ?? malformed('A:B, with 0 <= A <= B') };
    case 'pointer':
      return { kind: 'pointer', path: parsePointer(typed) ?? malformed('a JSON pointer, such as /items/0/id') };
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
