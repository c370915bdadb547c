// A listing as a tree. Its shape says how to outline it: which line stands under which, and where its records start.
import { countUpTo, groupBy, present } from '../../../base/lists.ts';
import { memoized, once } from '../../../base/memo.ts';
import { isProse, MARKDOWN_HEADING, type Shape } from '../../classify/shape.ts';
import { type Input, isPart, type Lines } from '../../input/lines.ts';
import { isStatusLike } from '../../signals/keys.ts';
import { mask } from '../../signals/mask.ts';
import { isField } from '../../signals/rows.ts';
import type { Failure, Tree } from '../../tree.ts';
import { failedRecordsIn, TOO_MANY_FAILURES } from '../failed.ts';
import { outwards, THINNED, treeOfLines } from '../lines.ts';
import { Cells, columnsOf } from './columns.ts';
import { continuesBlock, type Entry, entryOf, type OpenEntry, pathFrom, recordAround } from './entry.ts';
import { dependenciesAmong, outlineHits, outlinePaths } from './files.ts';
import { outlineLiteral } from './literal.ts';
import { outlineHtml, outlineXml } from './markup.ts';
import { PART_STARTS, splitLongLines } from './parts.ts';
import { findRecordOpening, indentOf, outlineDocument, outlineRecords, outlineTable } from './text.ts';

export interface Listing extends Tree<Entry>, Lines<Entry> {
  readonly shape: Shape | undefined;
  readonly records: number;
  /** For each line in a folder of dependencies, that folder's name. */
  readonly dependencies: ReadonlyMap<Entry, string>;
  /** A line that is much of the listing, and so is shown once with its count. */
  readonly flood: { readonly text: string; readonly count: number } | undefined;
}

/** Past `usual` a passage ends at its next item or paragraph, and past `most` wherever it is. */
const PASSAGE_CHARS = { usual: 1200, most: 3000, ofRecord: 20_000 };
/** Of the values that say that one record failed, so many come with it. */
const MOST_SIGNS = 3;
const FLOOD = { share: 1 / 4, leastLines: 10, probes: 31 };

export function readListing(input: Input, shape: Shape | undefined): Listing {
  const starts = shape && (PART_STARTS as Partial<Record<Shape['kind'], RegExp>>)[shape.kind];
  const read = input.read(entryOf);
  const entries = starts ? splitLongLines(read.lines, starts).map(entryOf) : read.lines;
  const fields = new Cells();
  outline(entries, shape, input.start.text, fields);
  if (input.thinned) forgetAcrossGaps(entries);
  input.options.checkTime();

  const lines = { ...read, lines: entries as readonly Entry[] };
  const ofLines = treeOfLines(lines);
  const records = entries.filter(({ role }) => role === 'record').length;
  const columns = columnsOf(entries, shape, records, fields);
  const ownerOf = (entry: Entry): Entry =>
    recordAround(entry) ?? (entry.role === 'row' ? entry : (entry.parent ?? entry));
  const failed = failedRecordsIn(
    columns.filter(({ meaning }) => isStatusLike(meaning)),
    ofLines.at,
    ownerOf,
  );
  const passages = once(() => passagesOf(entries, isProse(shape)));
  const passageOf = (entry: Entry): readonly Entry[] => passages()(entry);
  return {
    ...lines,
    ...ofLines,
    shape,
    records,
    columns,
    dependencies: isProse(shape) ? new Map() : dependenciesAmong(entries),
    flood: records > 0 || input.start.stamp || input.thinned || entries.some(isPart) ? undefined : floodOf(entries),
    failures: [...failed.records.values()].map((signs) => failureOf(signs.slice(0, MOST_SIGNS))),
    hasMoreFailures: failed.hasMore,
    limits: present(input.thinned && THINNED, failed.hasMore && TOO_MANY_FAILURES),
    needs: (entry) => pathFrom(entry).flatMap((above) => [above, ...above.names]),
    recordOf: (entry) => passageOf(entry)[0] as Entry,
    // A table's header names the columns that a question asks for, and answers nothing. A first row has numbers.
    spansOf: (top) => (top.role === 'header' && !/\b\d/.test(top.text) ? [] : passageOf(top)),
    emphasisOf(entry) {
      const [top, second] = passageOf(entry);
      const isName =
        entry.role === 'heading' ||
        entry.role === 'record' ||
        (entry.opensItem && second) ||
        top?.names.includes(entry);
      return isName ? 'name' : entry.role === 'boilerplate' ? 'aside' : 'text';
    },
    headingsOf: ({ parent }) => pathFrom(parent).flatMap(({ role, text }) => (role === 'header' ? [] : text)),
    summaryOf: (top) => [top],
    wholeOf: passageOf,
    detailsOf: (top, near) => outwards(passageOf(top), near),
  };
}

function outline(entries: readonly OpenEntry[], shape: Shape | undefined, start: string, fields: Cells): void {
  if (shape?.kind === 'hits') outlineHits(entries);
  else if (shape?.kind === 'paths') outlinePaths(entries);
  else if (shape?.kind === 'table') outlineTable(entries, shape.separator);
  else if (shape?.kind === 'xml') outlineXml(entries, start, fields);
  else if (shape?.kind === 'html') outlineHtml(entries);
  else if (shape?.kind === 'literal') outlineLiteral(entries, fields);
  else if (shape?.kind === 'help' || shape?.kind === 'sentences') outlineDocument(entries, shape.kind === 'help');
  else {
    const firstLines = entries.slice(0, start.split('\n').length).map(({ text }) => text);
    const opening = findRecordOpening(firstLines);
    // Prose may come in records too, as an issue's comments and commits' messages do. Those start with fields.
    const [first = '', second = ''] = firstLines;
    const startsWithFields = opening !== undefined && first.startsWith(opening.word) && isField(second);
    const hasRecords =
      startsWithFields || (opening?.word.endsWith(':') && !firstLines.some((line) => line.startsWith('## ')));
    if (shape?.kind === 'document' && !hasRecords) outlineDocument(entries, false);
    else outlineRecords(entries, opening);
  }
}

/** Thinning keeps what heads a line by indentation or in Markdown. Any other heading or name may be among the lines that it left out. */
function forgetAcrossGaps(entries: readonly OpenEntry[]): void {
  const isApart = (above: Entry, below: Entry): boolean => below.number - above.number > below.index - above.index;
  for (const entry of entries) {
    const { parent, text } = entry;
    entry.names = entry.names.filter((name) => !isApart(entry, name));
    if (
      parent &&
      parent.role !== 'header' &&
      !MARKDOWN_HEADING.test(parent.text) &&
      isApart(parent, entry) &&
      indentOf(parent.text) >= indentOf(text)
    )
      entry.parent = undefined;
  }
}

/** `signs` are the lines that say that one record failed. */
function failureOf(signs: readonly Entry[]): Failure<Entry> {
  const message = signs[0] as Entry;
  return { message, marks: signs, cause: once(() => String(mask(message.text, 'names'))), whole: () => signs };
}

/** Gives all the lines that are read as one with a line: a record, a paragraph, or a line with what stands under it. */
function passagesOf(entries: readonly Entry[], isInProse: boolean): (entry: Entry) => readonly Entry[] {
  let [top, last]: (Entry | undefined)[] = [];
  let chars = 0;
  const continues = (entry: Entry): boolean => {
    if (!top || !last || entry.role !== 'text' || entry.opensItem) return false;
    if (top.role === 'record') return recordAround(entry) === top && chars < PASSAGE_CHARS.ofRecord;
    if (chars > PASSAGE_CHARS.most) return false;
    if (top.opensItem) return entry.parent === top;
    if (isInProse && continuesBlock(last, entry)) return true;
    const isUnder = pathFrom(entry).includes(top);
    // In a section that is too long for one passage, the rest of the paragraphs make up further ones.
    const isInSection = isInProse && top.role === 'text' && entry.parent === top.parent;
    return (isUnder || isInSection) && (chars < PASSAGE_CHARS.usual || (isUnder && entry.parent !== top));
  };
  const isInNone = ({ role }: Entry): boolean => role === 'blank' || role === 'boilerplate';
  const starts: number[] = [];
  for (const entry of entries) {
    if (isInNone(entry)) continue;
    if (!continues(entry)) [top, chars] = [entry, 0];
    if (top === entry) starts.push(entry.index);
    last = entry;
    chars += entry.end - entry.start;
  }
  return memoized((entry: Entry) => {
    const next = countUpTo(starts, (start) => start <= entry.index);
    return isInNone(entry) ? [entry] : entries.slice(starts[next - 1], starts[next]).filter((line) => !isInNone(line));
  });
}

function floodOf(entries: readonly Entry[]): Listing['flood'] {
  const probes = Array.from(
    { length: FLOOD.probes },
    (_, nth) => entries[Math.floor((nth * entries.length) / FLOOD.probes)],
  );
  const [commonest] = [
    ...groupBy(
      present(...probes).filter(({ role }) => role !== 'blank'),
      ({ whole }) => whole,
    ),
  ].sort(([, a], [, b]) => b.length - a.length);
  const count = commonest ? entries.filter(({ whole }) => whole === commonest[0]).length : 0;
  return commonest && count >= Math.max(FLOOD.leastLines, FLOOD.share * entries.length)
    ? { text: commonest[0], count }
    : undefined;
}
