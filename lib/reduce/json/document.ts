import { LimitReached, type ReduceOptions, type Reducer, type Reduction } from '../contract.ts';
import { evidenceOf, type ScoredNode } from './analysis.ts';
import { bestHighlightsOf, sortedOffsetsOf } from './highlights.ts';
import { answerOf } from './matches.ts';
import { type NearJson, readNearJson } from './near-json.ts';
import { type Profile, Profiler } from './profile.ts';
import { fieldsNote, projectDocument } from './projection.ts';
import { reductionOf } from './reduction.ts';
import { isJson } from './scan.ts';
import { Search, type SearchResult } from './search.ts';
import { nodeOf, Tree } from './tree.ts';
import { SCORES } from './weights.ts';

/** A document is held in one string. This is a quarter of the longest that Node allows. */
export const LONGEST_DOCUMENT = 2 ** 27;
const LEADING = { least: 200, most: 2000, charsEach: 60 } as const;
/** Each value that is shown takes a few hundred bytes, so a huge budget must not admit millions. */
const MOST_SHOWN_WHOLE = 500_000;
/** In a document of up to this many times the budget, every member gets a node. */
const NEARLY_FITS = 6;
export const TABLES_FULL = 'too varied to compare every JSON field';
const TOO_LONG = `JSON over ${LONGEST_DOCUMENT} chars read as text`;

/** Holds the input until it ends, and hands it on if it turns out to be JSON Lines, plain text or too long to hold. */
export class DocumentReducer implements Reducer {
  readonly #options: ReduceOptions;
  readonly #asRecords: (text: string) => Reducer | undefined;
  readonly #asText: () => Reducer;
  readonly #held: string[] = [];
  #chars = 0;
  #successor: Reducer | undefined;

  constructor(options: ReduceOptions, asRecords: (text: string) => Reducer | undefined, asText: () => Reducer) {
    this.#options = options;
    this.#asRecords = asRecords;
    this.#asText = asText;
  }

  push(text: string): void {
    this.#chars += text.length;
    this.#held.push(text);
    if (this.#chars <= LONGEST_DOCUMENT) return;
    this.#successor ??= this.#asText();
    for (const held of this.#held.splice(0)) this.#successor.push(held);
  }

  finish(): Reduction {
    if (this.#successor) return withLimit(this.#successor.finish(), TOO_LONG);
    const text = this.#held.splice(0).join('');
    const reduction = reduceDocument(text, this.#options);
    if (reduction) return reduction;
    const records = this.#asRecords(text);
    const near = records ? undefined : readNearJson(text, this.#options);
    const nearReduction = near && reduceNearJson(near, this.#options);
    if (nearReduction) return nearReduction;
    const successor = records ?? this.#asText();
    successor.push(text);
    return successor.finish();
  }
}

/** Brackets in a log may look like deep JSON, and then it is still a log. */
function reduceNearJson(near: NearJson, options: ReduceOptions): Reduction | undefined {
  try {
    return reduceDocument(near.text, options, near);
  } catch (error) {
    if (error instanceof LimitReached && error.option === 'maxDepth') return undefined;
    throw error;
  }
}

function reduceDocument(input: string, options: ReduceOptions, near?: NearJson): Reduction | undefined {
  const { fields, query } = options;
  if (fields && !isJson(input, options)) return undefined;
  const projected = fields && projectDocument(input, fields);
  const text = projected ?? input;
  const patterns = options.keep.length + options.drop.length > 0 ? options : undefined;
  const profiler = new Profiler(options, patterns);
  if (!profiler.read(text, 0)) return undefined;

  const profile = profiler.finish();
  const { values, dropped, ends } = profile;
  const tablesFilled = profile.isFull ? [TABLES_FULL] : [];
  const highlights = bestHighlightsOf(profile);
  const leastChars = values <= MOST_SHOWN_WHOLE ? profile.leastChars : Number.POSITIVE_INFINITY;
  const leading = leastChars <= NEARLY_FITS * options.largestBudget ? values : leadingMembers(options);
  const textOffsets = near?.textOffsets ?? [];
  const result = query === undefined ? undefined : searchDocument(input, profile, query);
  const matchOffsets = result?.found.map(({ offset }) => offset) ?? [];
  const offsets = sortedOffsetsOf([...highlights, { offsets: [...textOffsets, ...matchOffsets] }]);
  const tree = new Tree({ offsets, leading, ends, patterns, checkTime: options.checkTime });
  const root = nodeOf({ text, base: 0, space: '', isWrapper: near?.values === 1 }, profile.root);
  const scored = textOffsets
    .flatMap((offset) => tree.nodeAt(root, offset) ?? [])
    .map((node): ScoredNode => ({ node, score: SCORES.line.text, reason: 'odd' }));

  const notes = near ? [near.isCutOff ? 'JSON that breaks off, in an array' : 'JSON in parts, in an array'] : [];
  if (fields) notes.push(fieldsNote(fields, projected !== undefined));
  // A pointer finds its way through values in a row, but not past anything that is no JSON.
  const hasPointers = !profile.hasNaN && textOffsets.length === 0 && !near?.isCutOff;
  const known = { tree, root, scored, values, leastChars, dropped, tablesFilled, notes, hasPointers };
  const evidence = evidenceOf(highlights, tree, root);
  const answer = result && answerOf(result, tree, root, evidence);
  return reductionOf({ ...known, ...evidence, answer, relatedTo: () => [] }, options);
}

function searchDocument(text: string, { root, ends }: Profile, query: string): SearchResult<undefined> {
  const search = new Search<undefined>(query, text.length);
  search.read({ text, base: 0, ends, hold: () => undefined }, root, false);
  return search.finish();
}

/** How many members at the start of a list could be shown. */
export function leadingMembers({ largestBudget }: ReduceOptions): number {
  return Math.min(LEADING.most, Math.max(LEADING.least, Math.ceil(largestBudget / LEADING.charsEach)));
}

function withLimit(reduction: Reduction, limit: string): Reduction {
  return {
    failures: reduction.failures,
    family: reduction.family,
    matches: reduction.matches,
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
