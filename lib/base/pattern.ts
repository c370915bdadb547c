import { RE2JS } from 're2js';
import { badOption, messageOf } from './errors.ts';

/** Finds the first match in a line that starts at or after `from`, as offsets in UTF-16 units. */
export type Matcher = (line: string, from?: number) => { readonly start: number; readonly end: number } | undefined;

/** Compiles a user's regular expression to run in linear time. The engine is large: load this module on demand. */
export function compilePattern(source: string, option: string, shownAs: string = option): Matcher {
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(source);
  } catch (error) {
    const why = messageOf(error).replace(/\s+/g, ' ').slice(0, 160);
    const message = `${shownAs} must be an RE2 pattern, with no lookaround or backreference; ${why}`;
    throw badOption(message, option);
  }
  return (line, from = 0) => {
    // Most lines do not match, and asking whether is several times cheaper than asking where. A search from further
    // on follows a match, and asking again each time would take quadratic time.
    if (from <= 1 && !pattern.test(line)) return undefined;
    const matcher = pattern.matcher(line);
    return matcher.find(from) ? { start: matcher.start(), end: matcher.end() } : undefined;
  };
}

/** The patterns of `keep` and `drop`. `spell` names the option in an error as its user typed it. */
export function patternsOf(
  { keep = [], drop = [] }: { readonly keep?: readonly string[]; readonly drop?: readonly string[] },
  spell: (option: string) => string = String,
): { keep: Matcher[]; drop: Matcher[] } {
  return {
    keep: keep.map((source) => compilePattern(source, 'keep', spell('keep'))),
    drop: drop.map((source) => compilePattern(source, 'drop', spell('drop'))),
  };
}
