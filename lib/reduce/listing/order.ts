// In what order to show a listing, so that whatever fits covers the whole.
import { continuesBlock, type Entry, enclosing } from './entry.ts';
import { byTurns, commonFolderOf, dependencyFolderOf, inFairOrder } from './paths.ts';
import type { Listing } from './reader.ts';
import { FENCE, isProse } from './shape.ts';

export type Piece = readonly Entry[];

export interface Order {
  /** A line for each file, record or section. */
  readonly overview: readonly Piece[];
  /** What is read from the top, for as far as a share of the budget goes. */
  readonly start: readonly Piece[];
  /** All else that may be shown, the most wanted first. */
  readonly rest: readonly Piece[];
  /** For each line in a folder of dependencies, that folder's name. */
  readonly dependencies: ReadonlyMap<Entry, string>;
}

/** With fewer lines of the project's own, the dependencies are probably what was looked for. */
const LEAST_OWN_LINES = 5;
const MAX_BLOCK_CHARS = 800;
const MAX_RECORD_CHARS = 3000;

const singly = (entries: readonly Entry[]): Piece[] => entries.map((entry) => [entry]);

export function orderOf({ shape, entries, records }: Listing): Order {
  const lines = entries.filter(({ role }) => role !== 'blank');
  if (shape?.kind === 'hits' || shape?.kind === 'paths') return orderOfFiles(lines);
  const none = new Map<Entry, string>();
  if (shape?.kind === 'table') return { overview: [], start: [], rest: singly(lines), dependencies: none };
  if (records > 1) return { ...orderOfRecords(lines), dependencies: none };
  return orderOfOutline(lines, isProse(shape));
}

/** Every file before any gets a second match, all matches before any context, and the project before its dependencies. */
function orderOfFiles(lines: readonly Entry[]): Order {
  const rows = lines.filter(({ role }) => role === 'match' || role === 'path');
  // Where all of it lies in a dependency, that is what was asked for.
  const root = commonFolderOf(rows).length;
  const dependencies = new Map<Entry, string>();
  for (const line of lines) {
    const folder = dependencyFolderOf(line.path, root);
    if (folder) dependencies.set(line, folder);
  }
  const own = rows.filter((row) => !dependencies.has(row));
  const isShown = (line: Entry): boolean => own.length < LEAST_OWN_LINES || !dependencies.has(line);
  const others = rows.filter((row) => dependencies.has(row) && isShown(row));
  const [ownFiles, otherFiles] = [byFile(own), byFile(others)];
  const rest = [
    ...byTurns(ownFiles),
    ...lines.filter(({ role }) => role === 'text'),
    ...byTurns(otherFiles),
    ...byDistanceFromMatch(lines).filter(isShown),
    ...lines.filter(isShown),
  ];
  return { overview: ownFiles.map((file) => file.slice(0, 1)), start: [], rest: singly(rest), dependencies };
}

/** The lines of each file, with the files in fair order. */
function byFile(rows: readonly Entry[]): Entry[][] {
  const files = groupBy(rows, ({ path }) => path);
  return inFairOrder([...files.values()].map(([first]) => first as Entry)).map(({ path }) => files.get(path) ?? []);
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

/** Every record's name, and then whole records from the top. */
function orderOfRecords(lines: readonly Entry[]): Omit<Order, 'dependencies'> {
  const units = [...groupBy(lines, (line) => enclosing(line, 'record') ?? line).values()];
  const whole = (unit: Piece): Piece[] => (charsOf(unit) <= MAX_RECORD_CHARS ? [unit] : singly(unit));
  const inRecords = units.filter(([first]) => first?.role === 'record');
  return {
    overview: inRecords.map((unit) => unit.slice(0, 1)),
    start: singly(inRecords.flat()),
    rest: [...inRecords.flatMap(whole), ...singly(lines)],
  };
}

/** The headings, and then the text: what is nested least first, and each section taking turns with the others. */
function orderOfOutline(lines: readonly Entry[], isProse: boolean): Order {
  const dependencies = new Map<Entry, string>();
  const depths = new Map<Entry | undefined, number>();
  for (const line of lines) {
    const { parent, role } = line;
    // Text counts its depth from its heading.
    depths.set(line, !parent || (parent.role === 'heading' && role !== 'heading') ? 0 : (depths.get(parent) ?? 0) + 1);
    // In a tree of files, a folder is a line of its own.
    const folder =
      parent &&
      (dependencies.get(parent) ?? dependencyFolderOf(`${/[^\s/]*(?=\/?$)/.exec(parent.text.slice(-40))?.[0]}/`));
    if (folder && !isProse) dependencies.set(line, folder);
  }
  const byDepth = <Item>(items: readonly Item[], first: (item: Item) => Entry | undefined): Item[][] =>
    [...groupBy(items, (item) => depths.get(first(item)) ?? 0)].sort(([a], [b]) => a - b).map(([, level]) => level);

  const text = lines.filter((line) => line.role !== 'boilerplate' && !dependencies.has(line));
  const blocks = isProse ? blocksOf(text) : singly(text.filter(({ template }) => template.kind !== 'blank'));
  const body = byDepth(
    blocks.filter(([first]) => first?.role !== 'heading'),
    ([first]) => first,
  ).flatMap((level) => byTurns(groupBy(level, ([first]) => first?.parent).values()));
  const parents = new Set(text.map(({ parent }) => parent));
  const isHeading = (line: Entry): boolean =>
    line.role === 'heading' || (!isProse && !line.parent && parents.has(line));
  return {
    overview: singly(byDepth(text.filter(isHeading), (line) => line).flat()),
    start: isProse ? blocks : [],
    rest: [...body, ...singly(text)],
    dependencies,
  };
}

/** Paragraphs, items of lists and quoted code. */
function blocksOf(lines: readonly Entry[]): Piece[] {
  const blocks: Entry[][] = [];
  let [isInFence, chars] = [false, 0];
  lines.forEach((line, at) => {
    const above = lines[at - 1];
    const continues = above !== undefined && continuesBlock(above, line);
    if (blocks.length > 0 && (isInFence || continues) && chars < MAX_BLOCK_CHARS) blocks.at(-1)?.push(line);
    else {
      blocks.push([line]);
      chars = 0;
    }
    chars += line.text.length;
    if (FENCE.test(line.text)) isInFence = !isInFence;
  });
  return blocks;
}

const charsOf = (piece: Piece): number => piece.reduce((chars, { text }) => chars + text.length + 1, 0);

function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}
