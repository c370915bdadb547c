// What is offered of JSON besides its failures, answers and standouts.
import { present } from '../../base/lists.ts';
import type { Json } from '../read/json/index.ts';
import { byInterest, type Interest } from '../read/json/interest.ts';
import type { Node } from '../read/json/node.ts';
import {
  essentialsOf,
  explanationOf,
  isFailing,
  isProse,
  messageOf,
  namesOf,
  ownerOf,
  placeOf,
} from '../read/json/records.ts';
import type { Scorer, Selection } from '../select/spend.ts';
import type { Offer } from '../tree.ts';
import { paging } from './standouts.ts';

/** The interest of the document, and of a record by why it is shown. What it is shown for has more. */
const INTEREST: Readonly<Record<string, number>> = { root: 0.68, keep: 1, query: 1, failure: 0.6, odd: 0.35 };
const OWN_VALUE = 1.4;
/** Each further record that is shown for one reason counts less by this rate. */
const FALL = 0.05;

/** More of the document and of the records that are shown, down to this interest. */
export function details(least: number): Scorer<Node, Json> {
  return ({ root, options }, { shown, budget }) => {
    const seeds: Interest[] = [{ node: root, worth: INTEREST.root as number }];
    const ranks = new Map<Node, number>();
    for (const [node, reason] of shown) {
      const owner = ownerOf(node);
      if (INTEREST[reason] === undefined) continue;
      if (!ranks.has(owner)) ranks.set(owner, ranks.size);
      const worth = INTEREST[reason] / (1 + FALL * (ranks.get(owner) as number));
      seeds.push({ node: owner, worth }, { node, worth: worth * (node.isScalar || node !== owner ? OWN_VALUE : 1) });
    }
    return byInterest(seeds, least, budget, options);
  };
}

/** The first and last records of JSON Lines, where the caller said how many. */
export function statedEdges({ root, options: { headLines = 0, tailLines = 0 } }: Json): Offer<Node>[] {
  if (root.kind !== 'lines') return [];
  const offersOf = (records: readonly Node[], reason: string): Offer<Node>[] =>
    records.map((record) => ({ units: record.whole, reason }));
  return [
    ...offersOf(root.members.slice(0, headLines), 'head'),
    ...offersOf(root.members.toReversed().slice(0, tailLines), 'tail'),
  ];
}

/** How far from a failure its id is looked for, and how many lines may share an id that is one request's or test's. */
const RELATED = { chars: 2 ** 15, lines: 16, failures: 20 };

/** In JSON Lines, the records that share an id with a failure that is shown, the nearest first. */
export function* related(json: Json, selection: Selection<Node>): Generator<Offer<Node>> {
  if (json.root.kind !== 'lines') return;
  const shown = json.failures.filter(({ message }) => selection.has(message)).slice(0, RELATED.failures);
  for (const [nth, { message }] of shown.entries()) {
    const failed = message.path[1] as Node;
    const from = Math.max(0, failed.start - RELATED.chars);
    const near = json.text().slice(from, failed.end + RELATED.chars / 4);
    const sharing = failed.members
      .filter(
        ({ field, isScalar, isBlank }) => isScalar && !isBlank && (field.meaning === 'id' || field.meaning === 'name'),
      )
      .map((id) => recordsWith(json, id, near, from).filter((record) => record !== failed))
      .filter(({ length }) => length > 0 && length <= RELATED.lines);
    // With no id to go by, what came just before the first failure is the likeliest cause.
    const before = nth === 0 ? present(json.at(json.text().lastIndexOf('}', failed.start))?.path[1]) : [];
    const distance = ({ start }: Node): number =>
      start < failed.start ? failed.start - start : 2 * (start - failed.start);
    const records = (sharing.sort((a, b) => a.length - b.length)[0] ?? before).sort(
      (a, b) => distance(a) - distance(b),
    );
    // A message that many records have explains less.
    const isRoutine = (record: Node): number => Number((messageOf(record)?.alike ?? Infinity) > RELATED.lines / 2);
    for (const record of records.sort((a, b) => isRoutine(a) - isRoutine(b))) yield { units: [record] };
  }
}

function recordsWith(json: Json, id: Node, near: string, from: number): Node[] {
  const member = json.text().slice(id.start, id.end);
  const records: Node[] = [];
  for (
    let at = near.indexOf(member);
    at >= 0 && records.length <= RELATED.lines + 1;
    at = near.indexOf(member, at + 1)
  ) {
    if (!/\d/.test(near[at + member.length] ?? '')) records.push(...present(json.at(from + at)?.path[1]));
  }
  return records;
}

/** The values that tell of the main failure or, with none, the totals. */
export function headlineOfJson(json: Json): Node[] {
  // The first that says most: why and where. A failed test says more than the failed suite around it.
  const detailOf = (message: Node): number => {
    const record = ownerOf(message);
    return (
      2 * Number(explanationOf(record) !== undefined || isProse(message)) +
      Number(placeOf(record).length > 0) +
      record.depth / 1000
    );
  };
  const [main] = json.failures.slice(0, 1000).sort((a, b) => detailOf(b.message) - detailOf(a.message));
  if (!main) return paging(json).flatMap(({ units }) => units);
  const record = ownerOf(main.message);
  const outerNames = record.path.slice(0, -1).flatMap((outer) =>
    outer.isItem
      ? namesOf(outer)
          .slice(0, 1)
          .filter(({ parent }) => parent === outer)
      : [],
  );
  return [...outerNames, ...essentialsOf(record), ...main.marks.filter(isFailing)];
}
