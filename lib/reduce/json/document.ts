import type { ReduceOptions, Reducer, Reduction } from '../contract.ts';
import { evidenceOf } from './analysis.ts';
import { bestHighlightsOf, sortedOffsetsOf } from './highlights.ts';
import { Profiler } from './profile.ts';
import { reductionOf } from './reduction.ts';
import { nodeOf, Tree } from './tree.ts';

/** A document is held in one string. This is a quarter of the longest that Node allows. */
export const LONGEST_DOCUMENT = 2 ** 27;
export const LEADING_MEMBERS = 200;
/** Each value that is shown takes a few hundred bytes, so a huge budget must not admit millions. */
const MOST_SHOWN_WHOLE = 500_000;
/** In a document of up to this many times the budget, every member gets a node. */
const NEARLY_FITS = 6;
export const TABLES_FULL = 'too varied to compare every JSON field';
const TOO_LONG = `JSON over ${LONGEST_DOCUMENT} chars read as text`;

/** Holds the input until it ends, and hands it to `otherwise` if it is not one JSON value or is too long to hold. */
export class DocumentReducer implements Reducer {
  readonly #options: ReduceOptions;
  readonly #otherwise: (start: string) => Reducer;
  readonly #held: string[] = [];
  #chars = 0;
  #successor: Reducer | undefined;

  constructor(options: ReduceOptions, otherwise: (start: string) => Reducer) {
    this.#options = options;
    this.#otherwise = otherwise;
  }

  push(text: string): void {
    this.#chars += text.length;
    this.#held.push(text);
    if (this.#chars <= LONGEST_DOCUMENT) return;
    this.#successor ??= this.#otherwise('');
    for (const held of this.#held.splice(0)) this.#successor.push(held);
  }

  finish(): Reduction {
    if (this.#successor) return withLimit(this.#successor.finish(), TOO_LONG);
    const text = this.#held.splice(0).join('');
    const reduction = reduceDocument(text, this.#options);
    if (reduction) return reduction;
    const successor = this.#otherwise(text);
    successor.push(text);
    return successor.finish();
  }
}

function reduceDocument(text: string, options: ReduceOptions): Reduction | undefined {
  const patterns = options.keep.length + options.drop.length > 0 ? options : undefined;
  const profiler = new Profiler(options, patterns);
  if (!profiler.read(text, 0)) return undefined;

  const profile = profiler.finish();
  const { values, dropped, largeEnds } = profile;
  const tablesFilled = profile.isFull ? [TABLES_FULL] : [];
  const highlights = bestHighlightsOf(profile);
  const leastChars = values <= MOST_SHOWN_WHOLE ? profile.leastChars : Number.POSITIVE_INFINITY;
  const leading = leastChars <= NEARLY_FITS * options.largestBudget ? values : LEADING_MEMBERS;
  const offsets = sortedOffsetsOf(highlights);
  const tree = new Tree({ offsets, leading, largeEnds, patterns, checkTime: options.checkTime });
  const root = nodeOf({ text, base: 0, space: '' }, profile.root);
  const known = { tree, root, scored: [], values, leastChars, dropped, tablesFilled, relatedTo: () => [] };
  return reductionOf({ ...known, ...evidenceOf(highlights, tree, root) }, options);
}

function withLimit(reduction: Reduction, limit: string): Reduction {
  return {
    failures: reduction.failures,
    family: reduction.family,
    headline: (room) => reduction.headline(room),
    fit({ budget, header }) {
      const fitted = reduction.fit({
        budget,
        header: (account, room) => header({ ...account, notes: [limit, ...account.notes] }, room),
      });
      return { ...fitted, tablesFilled: [limit, ...(fitted.tablesFilled ?? [])] };
    },
  };
}
