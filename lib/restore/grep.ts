import { RE2JS } from 're2js';
import { compilePattern } from '../base/pattern.ts';
import type { Search } from './contract.ts';

/** Compiles a user's pattern to run in linear time. The engine is large: load this module on demand. */
export function compileSearch(source: string, shownAs: string): Search {
  // Refuses a bad pattern in the words that every other flag uses.
  compilePattern(source, 'grep', shownAs);
  const pattern = RE2JS.compile(source);
  return (text, from) => {
    // Most lines do not match, and asking whether is several times cheaper than asking where.
    if (from <= 1 && !pattern.test(text)) return undefined;
    const matcher = pattern.matcher(text);
    return matcher.find(from) ? { start: matcher.start(), end: matcher.end() } : undefined;
  };
}
