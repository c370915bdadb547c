import { counted, countLineEnds } from '../../base/text.ts';
import { choose } from '../../budget/choose.ts';
import {
  type Account,
  type Fitted,
  type Frame,
  type MatchedUnit,
  type QueryMatches,
  type ReduceOptions,
  type Reduction,
  USUAL,
} from '../contract.ts';
import { type Analysis, type Answer, type LeftOut, leftOutOf, type Match } from './analysis.ts';
import { choicesOfMatch } from './matches.ts';
import { essentialsOf, explanationOf, isProse, isWithin, namesOf, pathTo, placeOf } from './members.ts';
import { HEADER_OVERHEAD, keptRanges, Outline, prefixOf, write } from './outline.ts';
import { keyText } from './scan.ts';
import { Selection } from './select.ts';
import { Strings } from './strings.ts';
import { isScalar, type Node, offsetOf, sizeOf, writtenText } from './tree.ts';

/** The header may always take enough for the way to restore, and with less than the ref's room it stands alone. */
const HEADER = { share: 0.2, usual: 80, least: 34 } as const;
const STRING = { share: 1 / 6, least: 40 } as const;

export function reductionOf(analysis: Analysis, options: ReduceOptions): Reduction {
  return {
    family: 'json',
    failures: leftOutOf(analysis, new Set()).distinct,
    fit: (frame) =>
      fitWhole(analysis, options, frame) ?? fitBest(analysis, options, frame) ?? fitHeader(analysis, frame),
    matches: analysis.answer && matchesOf(analysis, analysis.answer, options),
    headline: (room) => headlineOf(analysis, options, room),
  };
}

/** A document that fits once its white space is gone loses nothing else. */
function fitWhole(analysis: Analysis, options: ReduceOptions, frame: Frame): Fitted | undefined {
  const { tree, root } = analysis;
  if (analysis.leastChars > frame.budget) return undefined;
  const outline = new Outline(tree, new Strings(Number.POSITIVE_INFINITY, options));
  const room = frame.budget - outline.show(tree.wholeOf(root), 'structure') - HEADER_OVERHEAD - 1;
  if (room < HEADER.usual || outline.shown.size < analysis.values) return undefined;
  return fittedOf(analysis, outline, { all: 0, distinct: 0 }, frame, room);
}

function fitBest(analysis: Analysis, options: ReduceOptions, frame: Frame): Fitted | undefined {
  const { budget } = frame;
  const outline = outlineFor(analysis, options, budget);
  const room = budget - outline.show([analysis.root], 'structure') - HEADER_OVERHEAD - 1;
  if (room < HEADER.least) return undefined;

  // The header's counts depend on what is chosen, so it is reserved at its widest.
  const widest = accountOf(analysis, totalOf(analysis), analysis.failureCount);
  const reserved = headerOf(frame, widest, Math.min(room, Math.max(HEADER.usual, budget * HEADER.share))).length;
  const selection = new Selection(analysis, outline, options, budget);
  const left = choose(selection.start(), room - reserved, selection);
  return fittedOf(analysis, outline, leftOutOf(analysis, selection.failuresShown), frame, reserved + left);
}

function outlineFor({ tree, answer }: Analysis, options: ReduceOptions, budget: number): Outline {
  const share = Math.max(STRING.least, Math.floor(budget * STRING.share));
  return new Outline(
    tree,
    new Strings(Math.min(options.maxLineChars ?? USUAL.lineChars, share), options, answer?.matcher),
  );
}

function matchesOf(analysis: Analysis, { matches }: Answer, options: ReduceOptions): QueryMatches {
  const unitOf = ({ node }: Match, width: number): MatchedUnit => {
    const text = writeAlone(analysis, node, options, width);
    return analysis.hasPointers ? { pointer: pointerTo(node), text } : { lines: [{ number: lineOf(node), text }] };
  };
  return { count: matches.length, units: (width) => matches.map((match) => unitOf(match, width)) };
}

/** One value on one line: whole if it fits, or else its best parts. */
function writeAlone(analysis: Analysis, node: Node, options: ReduceOptions, width: number): string {
  const { tree } = analysis;
  if (isWithin(node, width)) return writtenText(node).replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1');
  const outline = outlineFor(analysis, options, width);
  outline.show(pathTo(node), 'query');
  const room = width - write(tree, outline, node, '').length;
  choose(choicesOfMatch({ node, relevance: 1 }, 0), room, new Selection(analysis, outline, options, width));
  return write(tree, outline, node, '').replaceAll('\n', '');
}

function pointerTo(node: Node): string {
  const stepTo = ({ key, index, parent, source }: Node): string =>
    key === '' ? String(parent?.kind === 'lines' ? source.ordinal : index) : keyText(key);
  return pathTo(node)
    .slice(1)
    .map((step) => `/${stepTo(step).replaceAll('~', '~0').replaceAll('/', '~1')}`)
    .join('');
}

function lineOf(node: Node): number {
  const [root, record] = pathTo(node);
  return (root?.kind === 'lines' ? (record?.index ?? 1) : 1) + countLineEnds(node.source.text.slice(0, node.start));
}

function fittedOf(analysis: Analysis, outline: Outline, leftOut: LeftOut, frame: Frame, room: number): Fitted {
  const { tree, root, tablesFilled } = analysis;
  const kept = keptRanges(outline, root);
  const count = countKept(analysis, outline);
  const header = headerOf(frame, accountOf(analysis, count, leftOut.all), room);
  return { text: write(tree, outline, root, header), kept, failuresLeftOut: leftOut.distinct, tablesFilled };
}

/** Values that are whole or, of JSON Lines, lines. An indented record with a cut in it counts as one line. */
function countKept({ tree, root }: Analysis, { shown, strings }: Outline): number {
  const isFolded = (node: Node): boolean => node.kind === 'string' && strings.partsOf(node).length > 1;
  if (root.kind !== 'lines') return [...shown.keys()].filter((node) => !isFolded(node)).length;
  const isWhole = (node: Node): boolean => {
    const members = shown.get(node)?.members ?? [];
    return !isFolded(node) && members.length === tree.contentsOf(node).count && members.every(isWhole);
  };
  const records = shown.get(root)?.members ?? [];
  return records.reduce((sum, record) => sum + 1 + (isWhole(record) ? record.lastIndex - record.index : 0), 0);
}

/** The header as a JSON string. The only JSON of one character is a digit. */
function fitHeader(analysis: Analysis, frame: Frame): Fitted {
  const { failureCount, tablesFilled } = analysis;
  const header = headerOf(frame, accountOf(analysis, 0, failureCount), frame.budget - 3);
  const text = frame.budget === 1 ? '0' : `"${header}"\n`.slice(0, frame.budget);
  return { text, kept: [], failuresLeftOut: leftOutOf(analysis, new Set()).distinct, tablesFilled };
}

function totalOf({ tree, root, values }: Analysis): number {
  return root.kind === 'lines' ? tree.contentsOf(root).count : values;
}

function accountOf(analysis: Analysis, kept: number, failuresLeftOut: number): Account {
  const isLines = analysis.root.kind === 'lines';
  const noun = isLines ? 'line' : 'value';
  const notes = [...analysis.notes, ...analysis.tablesFilled];
  if (analysis.dropped > 0) notes.unshift(`${counted(analysis.dropped, noun)} dropped`);
  if (failuresLeftOut > 0) notes.unshift(counted(failuresLeftOut, 'more failure'));
  if (isScalar(analysis.root)) return { kept: `a value of ${sizeOf(analysis.root)} chars`, notes, selectors: 'bytes' };
  return {
    kept: `kept ${kept} of ${counted(totalOf(analysis), noun)}`,
    notes,
    selectors: analysis.hasPointers && !isLines ? 'pointer' : 'lines',
  };
}

/** The header as it is written inside a JSON string, within `room`. */
function headerOf(frame: Frame, account: Account, room: number): string {
  const header = frame.header(account, room);
  const escaped = JSON.stringify(header).slice(1, -1);
  return escaped.length <= room || header === '' ? escaped : headerOf(frame, account, header.length - 1);
}

/** The members that tell of the main failure or, with none, the totals. */
function headlineOf(analysis: Analysis, options: ReduceOptions, room: number): string {
  const { tree, examples, failures } = analysis;
  const record = mainFailureOf(analysis);
  const nodes = record
    ? [
        ...pathTo(record).flatMap((outer) =>
          outer.isItem && outer !== record ? namesOf(tree, outer, 1).filter(({ parent }) => parent === outer) : [],
        ),
        ...essentialsOf(tree, record),
        ...(failures.get(record) ?? []),
      ]
    : examples.filter(({ highlight }) => highlight.reason === 'paging').map(({ node }) => node);
  const strings = new Strings(Math.min(options.maxLineChars ?? USUAL.lineChars, room / 2), options);
  const written = (node: Node): string =>
    prefixOf(node) + (node.kind === 'string' ? `"${strings.partsOf(node).join('')}"` : writtenText(node));

  let line = '';
  for (const member of new Set(nodes.filter(isScalar).map(written))) {
    const longer = line === '' ? member : `${line},${member}`;
    if (longer.length <= room) line = longer;
  }
  return line;
}

/** The first failed record that says most: why and where. A report's own `"success": false` says neither. */
function mainFailureOf({ tree, failures }: Analysis): Node | undefined {
  const detailOf = (record: Node): number => {
    const isExplained = explanationOf(tree, record) !== undefined || failures.get(record)?.some(isProse) === true;
    return 2 * Number(isExplained) + Number(placeOf(tree, record).length > 0);
  };
  const ranked = [...failures.keys()].map((record) => ({ record, detail: detailOf(record) }));
  // A failed test says more than the failed suite around it.
  ranked.sort(
    (a, b) => b.detail - a.detail || b.record.depth - a.record.depth || offsetOf(a.record) - offsetOf(b.record),
  );
  return ranked[0]?.record;
}
