// Ranks a tree's records by a query, with BM25. The query is known first, so nothing is indexed: the text is searched
// for its terms, and only the records that hold one are looked at.
import { countUpTo, groupBy, sumOf } from '../../base/lists.ts';
import { escaped, type Hit, type Query } from '../query/query.ts';
import { plainOf } from '../query/spelling.ts';
import type { Tree, Unit } from '../tree.ts';

const BM25 = {
  /** k1, low because one more term says more than a repeat. */
  saturation: 0.6,
  /** b, how much a long record is marked down. */
  lengthPenalty: 0.4,
};
/** A record that is about a term says more than one that mentions it, and that more than one under such a heading. */
const WEIGHT = { name: 4, text: 1, heading: 0.6, aside: 0.2 };
/** A record that scores under this share of the best one shares only a word with the question. */
const LEAST_SHARE = 0.4;
/** A term is followed to so many records. One that has more is common, and hardly changes a ranking. */
const FOLLOWED = { usual: 500, rarestOfCommon: 20_000 };
/** Common terms may be rare together. The rarest is followed further, if at most this share of the records hold it. */
const MOST_SHARE_FOR_COMBINATIONS = 0.15;
const SAMPLED_PLACES = 199;

export interface Search<U extends Unit> {
  /** The best first. */
  readonly ranked: readonly { readonly record: U; readonly score: number }[];
  scoreOf(record: U): number;
  /** The units of a record that hold the query's terms, with the score of each, the best first. */
  unitsOf(record: U): { readonly unit: U; readonly score: number }[];
  /** Where a text says most about the query, the best place first. */
  placesIn(text: string): number[];
}

export function search<U extends Unit>(tree: Tree<U>, query: Query): Search<U> {
  const text = tree.text();
  const muted = mutedKeysOf(tree, query);
  const total = countRecords(tree);
  const { records, estimates } = candidatesOf(tree, query, muted, total);

  const hitsOf = (record: U, starts?: RegExp): { term: number; unit: U }[] =>
    tree
      .spansOf(record)
      .flatMap(({ start, end }) =>
        query
          .hitsIn(text.slice(start, end), starts)
          .map((hit) => ({ term: hit.term, unit: tree.at(start + hit.start) ?? record })),
      );
  const unmuted = query.patternFor(() => true, muted);
  const headingHits = new Map<string, Hit[]>();
  const countsOf = (record: U): number[] => {
    tree.options.checkTime();
    const counts: number[] = [];
    for (const { term, unit } of hitsOf(record, unmuted)) addTo(counts, term, WEIGHT[tree.emphasisOf(unit)]);
    for (const heading of tree.headingsOf(record)) {
      const hits = headingHits.get(heading) ?? query.hitsIn(heading);
      headingHits.set(heading, hits);
      for (const { term } of hits) addTo(counts, term, WEIGHT.heading);
    }
    return counts;
  };
  const candidates = [...records]
    .sort((a, b) => a.start - b.start)
    .map((record) => ({ record, counts: countsOf(record) }));

  const holders = query.weights.map((_, term) =>
    Math.max(
      estimates[term] ?? 0,
      sumOf(candidates, ({ counts }) => (counts[term] ? 1 : 0)),
    ),
  );
  const rarities = query.weights.map((weight, term) => {
    // A rare form of a common word is no rare word.
    const count = (holders[term] ?? 0) + (holders[query.termOfKin(term) ?? -1] ?? 0);
    return weight * Math.log(1 + (Math.max(total - count, 0) + 0.5) / (count + 0.5));
  });
  const bm25 = (counts: readonly number[], chars: number): number => {
    const damping = BM25.saturation * (1 - BM25.lengthPenalty + (BM25.lengthPenalty * chars * total) / text.length);
    return counts.reduce((sum, count, term) => sum + ((rarities[term] ?? 0) * count) / (count + damping), 0);
  };

  const scored = candidates
    .map(({ record, counts }) => ({ record, score: bm25(counts, charsOf(tree, record)) }))
    .sort(byScore);
  const matches = scored.filter(({ score }) => score > 0 && score >= LEAST_SHARE * (scored[0]?.score ?? 0));
  const starts = matches.map(({ record }) => record.start).sort((a, b) => a - b);
  // A list that matches by its key gives way to its own records, where any of them match.
  const holdsAMatch = ({ start, end }: U): boolean =>
    (starts[countUpTo(starts, (other) => other <= start)] ?? end) < end;
  return {
    ranked: matches.filter(({ record }) => tree.spansOf(record).length > 1 || !holdsAMatch(record)),
    scoreOf: (record) => bm25(countsOf(record), charsOf(tree, record)),
    unitsOf: (record) =>
      [...groupBy(hitsOf(record), ({ unit }) => unit)]
        .map(([unit, hits]) => {
          const counts: number[] = [];
          for (const { term } of hits) addTo(counts, term, 1);
          return { unit, score: bm25(counts, unit.end - unit.start) };
        })
        .sort(byScore),
    placesIn(written) {
      const firsts = [...groupBy(query.hitsIn(written), ({ term }) => term).values()];
      const places = firsts.map(([{ term, start }]) => ({ start, score: rarities[term] ?? 0 })).sort(byScore);
      return places.filter(({ score }) => 2 * score > (places[0]?.score ?? 0)).map(({ start }) => start);
    },
  };
}

const byScore = (a: { score: number }, b: { score: number }): number => b.score - a.score;

const charsOf = <U extends Unit>(tree: Tree<U>, record: U): number =>
  sumOf(tree.spansOf(record), ({ start, end }) => end - start + 1);

function addTo(counts: number[], term: number, weight: number): void {
  counts[term] = (counts[term] ?? 0) + weight;
}

/** About how many records there are: a place in a record of n characters stands for one n-th of a record. */
function countRecords<U extends Unit>(tree: Tree<U>): number {
  const step = tree.text().length / SAMPLED_PLACES;
  let count = 0;
  for (let nth = 0; nth < SAMPLED_PLACES; nth += 1) {
    const offset = Math.floor((nth + 0.5) * step);
    const unit = tree.at(offset);
    const record = unit && tree.recordOf(unit);
    if (record && tree.spansOf(record).some(({ start, end }) => start <= offset && offset <= end))
      count += step / charsOf(tree, record);
  }
  return Math.max(count, 1);
}

/** The records that are worth scoring, and for each term about how many records hold it. */
function candidatesOf<U extends Unit>(
  tree: Tree<U>,
  query: Query,
  muted: string,
  total: number,
): { records: Set<U>; estimates: number[] } {
  const { text, sourceOf } = plainOf(tree.text());
  const records = new Set<U>();
  const follow = (term: number, most: number): number => {
    const holders = new Set<U>();
    for (const { start } of query.scan(
      text,
      query.patternFor((other) => other === term, muted),
    )) {
      tree.options.checkTime();
      const unit = tree.at(sourceOf(start));
      if (unit && holders.add(tree.recordOf(unit)).size > most) return (most * text.length) / start;
      if (unit) records.add(tree.recordOf(unit));
    }
    // All of them are candidates, and will be counted.
    return 0;
  };
  const estimates = Array.from({ length: query.termCount }, (_, term) => follow(term, FOLLOWED.usual));
  const common = estimates.filter((count) => count > 0);
  const [least, mostHolders] = [Math.min(...common), Math.max(MOST_SHARE_FOR_COMBINATIONS * total, 8 * FOLLOWED.usual)];
  const rarest = estimates.indexOf(least);
  if (common.length > 1 && least <= mostHolders) estimates[rarest] = follow(rarest, FOLLOWED.rarestOfCommon);
  return { records, estimates };
}

/**
 * A key of JSON counts only where it sets its record apart: `"draft": true`, but not `"draft": false`. This is the
 * pattern for what follows a term in a key that most records have, and that does not.
 */
function mutedKeysOf<U extends Unit>({ columns }: Tree<U>, query: Query): string {
  const usual = columns.filter(
    ({ key, count, records }) =>
      key.startsWith('"') && records > 1 && 2 * count > records && query.hitsIn(key).length > 0,
  );
  const forms = usual.map(({ key, count, records, values }) => {
    const blanks = sumOf(values, (value) => (value.kind === 'blank' ? value.count : 0));
    const isUsuallyFilled = 2 * (count - blanks) > records;
    const value = isUsuallyFilled ? '[^\\st]' : String.raw`null|false|0\s*[,}]|""|\[\s*\]|\{\s*\}`;
    return `(?<=${escaped(plainOf(key).text)}):\\s*(?:${value})`;
  });
  return forms.length > 0 ? `[^"]{0,80}"(?:${[...new Set(forms)].join('|')})` : '(?!)';
}
