// In what order to show a listing, so that whatever fits covers the whole.
import { byTurns, groupBy, present, runsOf, sumOf } from '../../base/lists.ts';
import { memoized } from '../../base/memo.ts';
import { FENCE, isProse } from '../classify/shape.ts';
import { continuesBlock, type Entry, pathFrom, recordAround } from '../read/listing/entry.ts';
import { isFileRow, LEAST_OWN_LINES } from '../read/listing/files.ts';
import type { Listing } from '../read/listing/index.ts';
import type { Scorer, Selection } from '../select/spend.ts';
import { GRADE } from '../signals/grade.ts';
import { BLANK } from '../signals/vocabulary.ts';
import type { Offer } from '../tree.ts';
import { edgesOf } from './edges.ts';

type Piece = readonly Entry[];

interface Order {
  /** A line for each file, record or section. */
  readonly overview: readonly Entry[];
  /** What is read from the top. */
  start(): Iterable<Piece>;
  /** All else that may be shown, the most wanted first. */
  rest(): Iterable<Piece>;
}

const MOST_CHARS = { block: 800, record: 3000 };
const MOST_RECORDS = 2000;
/** As in "3 directories, 40 files" and "(1500 rows)". */
const CLOSING_COUNT = /^\D{0,24}\b\d+ [a-z]{2}/;

const orderOf = memoized((listing: Listing): Order => {
  const { shape, records, flood } = listing;
  const firstOfFlood = flood && listing.lines.find(({ whole }) => whole === flood.text);
  const lines = listing.lines.filter(
    (line) => line.role !== 'blank' && (!flood || line.whole !== flood.text || line === firstOfFlood),
  );
  if (shape?.kind === 'hits' || shape?.kind === 'paths') return orderOfFiles(lines, listing);
  if (shape?.kind === 'table') return orderOfTables(lines);
  return records > 1 ? orderOfRecords(lines) : orderOfOutline(lines, listing);
});

const scorerOf = (piecesOf: (order: Order) => Iterable<Piece>): Scorer<Entry, Listing> =>
  function* (listing) {
    for (const units of piecesOf(orderOf(listing))) yield { units };
  };

export const overview = scorerOf((order) => singly(order.overview));
export const fromTheTop = scorerOf((order) => order.start());
export const rest = scorerOf((order) => order.rest());

export function wholeOverview(listing: Listing, { left }: Selection<Entry>): Offer<Entry>[] {
  const units = orderOf(listing).overview;
  return 8 * units.length <= left ? [{ units }] : [];
}

/** The first line, a count that closes the listing, and the first line of the overview. */
export function opening(listing: Listing): Offer<Entry>[] {
  const count = edgesOf(listing).tail.find((line) => isLoose(line) && CLOSING_COUNT.test(line.text));
  const lines = present(edgeOf(listing, 'head')[0], count, orderOf(listing).overview[0]);
  return lines.map((line) => ({ units: [line] }));
}

const isLoose = ({ role, parent }: Entry): boolean => role === 'text' && !parent;

/** The lines at one end: as many as the caller said, or else a few. */
export function edge(end: 'head' | 'tail', which: 'stated' | 'usual'): Scorer<Entry, Listing> {
  return (listing) => {
    const isStated = listing.options[`${end}Lines`] !== undefined;
    return isStated === (which === 'stated') ? edgeOf(listing, end).map((line) => ({ units: [line] })) : [];
  };
}

function edgeOf(listing: Listing, end: 'head' | 'tail'): Entry[] {
  const { options, dependencies, flood } = listing;
  const lines = edgesOf(listing)[end];
  if (options[`${end}Lines`] !== undefined) return lines;
  const distinct = lines.filter(
    ({ whole, text, index }) => !BLANK.test(text) && (whole !== flood?.text || index === 0),
  );
  // The last match or the last field of the last record says no more than any other.
  const isOwn = (entry: Entry): boolean => isLoose(entry) && !dependencies.has(entry);
  return orderOf(listing).overview.length > 0 ? distinct.filter(isOwn).slice(0, 3) : distinct;
}

/** More of the records that are shown for one of these reasons, each from what it is shown for outwards. */
export function around(...reasons: readonly string[]): Scorer<Entry, Listing> {
  return function* (listing, { shown, budget }) {
    const units = [...shown].flatMap(([unit, reason]) => (reasons.includes(reason) ? [unit] : []));
    for (const [record, near] of groupBy(units, listing.recordOf)) yield* listing.detailsOf(record, near, budget);
  };
}

/** The lines that say most in the least room, best first, in sets that belong together. */
export function headlinesOfListing(listing: Listing): Piece[] {
  const labelled = listing.columns.flatMap(({ values }) => values.filter(({ grade }) => grade === GRADE.label));
  const signs =
    listing.failures.length > 0
      ? listing.failures.map(({ message }) => message)
      : labelled.flatMap(({ offsets: [offset = -1] }) => listing.at(offset) ?? []);
  const { head, tail } = edgesOf(listing);
  const named = (sign: Entry): Piece => [
    sign,
    ...present(recordAround(sign)).map((record) => record.names.at(-1) ?? record),
  ];
  return [...signs.slice(0, 3).map(named), ...singly([...head.slice(0, 1), ...tail.slice(0, 1)])];
}

function* singly(lines: Iterable<Entry>): Generator<Piece> {
  for (const line of lines) yield [line];
}

/** The heading of each table, and then their rows by turns, the short tables' first. */
function orderOfTables(lines: readonly Entry[]): Order {
  const overview = lines.filter(({ role }) => role === 'heading');
  function* all(): Generator<Entry> {
    const tables =
      overview.length > 0 ? [...groupBy(lines, ({ role, parent }) => role === 'row' && parent).values()] : [];
    yield* byTurns(tables.filter(([{ role }]) => role === 'row').sort((a, b) => a.length - b.length));
    yield* lines;
  }
  return { overview, start: () => [], rest: () => singly(all()) };
}

/** Every file before any gets a second match, all matches before any context, and the project before its dependencies. */
function orderOfFiles(lines: readonly Entry[], { dependencies }: Listing): Order {
  const rows = lines.filter(isFileRow);
  const own = rows.filter((row) => !dependencies.has(row));
  const isShown = (line: Entry): boolean => own.length < LEAST_OWN_LINES || !dependencies.has(line);
  const ownFiles = byFile(own);
  function* all(): Generator<Entry> {
    yield* byTurns(ownFiles);
    yield* lines.filter(({ role }) => role === 'text');
    yield* byTurns(byFile(rows.filter((row) => dependencies.has(row) && isShown(row))));
    yield* byDistanceFromMatch(lines).filter(isShown);
    yield* lines.filter(isShown);
  }
  return { overview: ownFiles.map(([first]) => first as Entry), start: () => [], rest: () => singly(all()) };
}

interface Folder {
  readonly files: Piece[];
  readonly folders: Map<string, Folder>;
}

/** The lines of each file. Each folder takes turns with its siblings, at every depth, so a large one never hides a small one. */
function byFile(rows: readonly Entry[]): Piece[] {
  const root: Folder = { files: [], folders: new Map() };
  for (const [path, file] of groupBy(rows, (row) => row.path)) {
    let folder = root;
    for (const name of path.split(/[/\\]/.test(path) ? /[/\\:]+/ : /[.:_-]+/, 32).slice(0, -1)) {
      const inner = folder.folders.get(name) ?? { files: [], folders: new Map() };
      folder.folders.set(name, inner);
      folder = inner;
    }
    folder.files.push(file);
  }
  const filesIn = ({ files, folders }: Folder): Piece[] => byTurns([files, ...[...folders.values()].map(filesIn)]);
  return filesIn(root);
}

function byDistanceFromMatch(lines: readonly Entry[]): Entry[] {
  const distances = new Map<Entry, number>();
  for (const direction of [lines, lines.toReversed()]) {
    let distance = Infinity;
    direction.forEach((line, at) => {
      const isNext = Math.abs(line.number - (direction[at - 1]?.number ?? 0)) === 1;
      distance = line.role === 'match' ? 0 : isNext ? distance + 1 : Infinity;
      if (line.role === 'context' && distance < (distances.get(line) ?? Infinity)) distances.set(line, distance);
    });
  }
  return [...distances].sort(([a, near], [b, far]) => near - far || a.index - b.index).map(([line]) => line);
}

/** Every record's name, and then whole records from the top, any that are much shorter first. */
function orderOfRecords(lines: readonly Entry[]): Order {
  function* inRecords(): Generator<Piece> {
    for (const line of lines) if (recordAround(line)) yield [line];
  }
  function* all(): Generator<Piece> {
    const records: Piece[] = [];
    for (const record of runsOf(lines, recordAround))
      if (recordAround(record[0]) && records.push(record) === MOST_RECORDS) break;
    const sizeOf = (record: Piece): number => Math.floor(Math.log2(record.length));
    for (const record of records.sort((a, b) => sizeOf(a) - sizeOf(b))) {
      if (sumOf(record, ({ text }) => text.length + 1) <= MOST_CHARS.record) yield record;
      else yield* singly(record);
    }
    yield* singly(lines);
  }
  return { overview: lines.filter(({ role }) => role === 'record'), start: inRecords, rest: all };
}

/** The headings, and then the text. At every depth, lines come before those under them, and their groups take turns. */
function orderOfOutline(lines: readonly Entry[], { shape, dependencies }: Listing): Order {
  const text = lines.filter((line) => line.role !== 'boilerplate' && !dependencies.has(line));
  const blocks = isProse(shape) ? blocksOf(text) : [...singly(text.filter((line) => !BLANK.test(line.text)))];
  function* all(): Generator<Piece> {
    const body = blocks.filter(([first]) => first?.role !== 'heading');
    const inBlocks = new Set<Entry | undefined>(body.flat());
    const under = groupBy(body, ([first]) => first?.parent);
    const withDeeper = (level: readonly Piece[]): Piece[] => [
      ...level,
      ...byTurns(level.flat().flatMap((line) => present(under.get(line)).map(withDeeper))),
    ];
    yield* byTurns([...under].flatMap(([parent, level]) => (inBlocks.has(parent) ? [] : [withDeeper(level)])));
    yield* singly(text);
  }
  const parents = new Set(text.map(({ parent }) => parent));
  const headings = text.filter(
    (line) => line.role === 'heading' || (!isProse(shape) && !line.parent && parents.has(line)),
  );
  return {
    overview: headings.sort((a, b) => pathFrom(a).length - pathFrom(b).length),
    start: () => (isProse(shape) ? blocks : []),
    rest: all,
  };
}

/** Paragraphs, items of lists and quoted code. */
function blocksOf(lines: readonly Entry[]): Piece[] {
  const blocks: Entry[][] = [];
  let [isInFence, chars] = [false, 0];
  lines.forEach((line, at) => {
    const above = lines[at - 1];
    const continues = above !== undefined && continuesBlock(above, line);
    if (blocks.length > 0 && (isInFence || continues) && chars < MOST_CHARS.block) blocks.at(-1)?.push(line);
    else {
      blocks.push([line]);
      chars = 0;
    }
    chars += line.text.length;
    if (FENCE.test(line.text)) isInFence = !isInFence;
  });
  return blocks;
}
