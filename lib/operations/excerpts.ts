import { compressOptions } from '../options/compress.ts';
import { settle } from '../options/read.ts';
import { type Excerpts, excerptsOf } from '../reduce/evidence.ts';

export interface ExcerptContext {
  readonly largestBudget: number;
  readonly command?: string | undefined;
  readonly exitCode?: number | undefined;
  checkTime(): void;
}

/** The lines of a text that `compress` would keep with its default settings. */
export function defaultExcerpts(text: string, context: ExcerptContext): Excerpts {
  const options = { ...settle(compressOptions, {}), keep: [], drop: [], ...context };
  return excerptsOf(text.replace(/^\ufeff/, ''), options);
}
