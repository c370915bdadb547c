import { countLineEnds, detach } from '../../base/text.ts';
import { type ReduceOptions, type Reducer, type Reduction, USUAL } from '../contract.ts';
import { withoutCodes } from '../text/terminal.ts';
import { evidenceOf, type ScoredNode } from './analysis.ts';
import { LONGEST_DOCUMENT, leadingMembers, TABLES_FULL } from './document.ts';
import type { Field } from './fields.ts';
import { bestHighlightsOf, sortedOffsetsOf } from './highlights.ts';
import type { KeyMeaning } from './keys.ts';
import { LineBuffer, type LineRecord } from './line-buffer.ts';
import { textRecord } from './markers.ts';
import { answerOf } from './matches.ts';
import { countLike, isFailing, messageIn, statusIn } from './members.ts';
import { MOST_TEXT_LINES } from './near-json.ts';
import { MOST_KEPT, Profiler, patternActionFor } from './profile.ts';
import { fieldsNote, projectRecord } from './projection.ts';
import { reductionOf } from './reduction.ts';
import { isJson } from './scan.ts';
import { Search } from './search.ts';
import { listChoicesOf } from './shares.ts';
import { type Node, nodeOf, sizeOf, Tree } from './tree.ts';
import { GRADE, SCORES } from './weights.ts';

const LINES_FULL = 'too many unusual records to hold';
const RECORD_TOO_LONG = `a line over ${LONGEST_DOCUMENT} chars skipped`;
/** The first records are held up to this size, in case they turn out to be a list and no log. */
const LISTED_CHARS = 1 << 21;
const RECORDS_PER_TIME_CHECK = 512;
/** A message that occurs more often than this explains nothing. */
const ROUTINE = 8;

/** Streams JSON Lines. With `isIndented`, a record runs on to a bracket at the start of a line, as `jq` prints them. */
export class RecordsReducer implements Reducer {
  /** The lines that are not JSON. */
  textLines = 0;
  lines = 0;
  readonly #options: ReduceOptions;
  readonly #isIndented: boolean;
  readonly #profiler: Profiler;
  readonly #buffer: LineBuffer;
  /** Score and reason by `base`, for lines that are wanted whatever they hold. */
  readonly #wanted = new Map<number, Omit<ScoredNode, 'node'>>();
  readonly #search: Search<LineRecord> | undefined;
  #hasAField = false;
  #unended = '';
  #indented: string[] = [];
  #indentedChars = 0;
  /** Never 0, which marks a document. */
  #base = 1;
  #records = 0;
  /** The `base` of the last record that is held for being among the first. */
  #listedUpTo = 0;
  #dropped = 0;
  #skippedLongLine = false;

  constructor(options: ReduceOptions, isIndented: boolean, sampleChars: number) {
    this.#options = options;
    this.#isIndented = isIndented;
    this.#profiler = new Profiler(options, undefined);
    this.#buffer = new LineBuffer(() => this.#profiler.offsets());
    this.#search = options.query === undefined ? undefined : new Search(options.query, sampleChars);
  }

  push(text: string): void {
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      this.#takeLine(this.#unended + text.slice(start, end));
      this.#unended = '';
      start = end + 1;
    }
    if (this.#unended.length <= LONGEST_DOCUMENT) this.#unended += text.slice(start);
  }

  finish(): Reduction {
    if (this.#unended !== '') this.#takeLine(this.#unended);
    this.#endIndented();
    const profile = this.#profiler.finish();
    const { tailLines = USUAL.edgeLines, fields, checkTime } = this.#options;
    const result = this.#search?.finish();
    const found = result?.found ?? [];
    const lines = this.#buffer.finish(
      tailLines,
      found.map(({ holder }) => holder),
    );

    const root: Node = { ...nodeOf({ text: '', base: 0, space: '' }, profile.root), kind: 'lines', end: this.#base };
    const members = lines.map((line) =>
      nodeOf(line, profile.root, { parent: root, index: line.first, lastIndex: line.last }),
    );
    const highlights = bestHighlightsOf(profile);
    const offsets = sortedOffsetsOf([...highlights, { offsets: found.map(({ offset }) => offset) }]);
    const reach = { offsets, leading: leadingMembers(this.#options), ends: profile.ends };
    const tree = new Tree({ ...reach, patterns: undefined, checkTime }, [[root, { count: this.lines, members }]]);
    const evidence = evidenceOf(highlights, tree, root);
    const filled = [
      profile.isFull && TABLES_FULL,
      this.#buffer.isFull && LINES_FULL,
      this.#skippedLongLine && RECORD_TOO_LONG,
    ];
    const analysis = {
      ...evidence,
      tree,
      root,
      scored: this.#scoredAmong(members, tree, root),
      answer: result && answerOf(result, tree, root, evidence),
      relatedTo: this.#relatedAmong(members, tree),
      values: profile.values,
      leastChars: Number.POSITIVE_INFINITY,
      dropped: this.#dropped,
      tablesFilled: filled.filter((table) => table !== false),
      notes: fields ? [fieldsNote(fields, this.#hasAField)] : [],
      hasPointers: this.textLines === 0 && this.#dropped === 0,
    };
    return reductionOf(analysis, this.#options);
  }

  /** The records that are wanted for where they stand. */
  #scoredAmong(members: readonly Node[], tree: Tree, root: Node): ScoredNode[] {
    const { headLines, tailLines = USUAL.edgeLines, fields } = this.#options;
    const listed = members.filter(({ source }) => source.base <= this.#listedUpTo && !source.isOurs);
    const isList = headLines === undefined && (fields !== undefined || !isLog(root.field));
    const list = { records: listed, count: this.#records, isAskedFor: fields !== undefined };
    const last = members.toReversed().slice(0, tailLines);
    return [
      ...(isList ? listChoicesOf(tree, list, SCORES.interest.root, 'typical') : []),
      // A record that is most of the input is the document that was asked for.
      ...members
        .filter((node) => 2 * sizeOf(node) > sizeOf(root))
        .map((node): ScoredNode => ({ node, score: SCORES.interest.root, reason: 'structure' })),
      ...members.flatMap((node) => {
        const wanted = this.#wanted.get(node.source.base);
        return wanted ? { ...wanted, node } : [];
      }),
      // The last records of a list are like any other.
      ...last.map((node, rank) => ({ node, ...outerLine('tail', rank), ...(isList && { form: 'summary' as const }) })),
    ];
  }

  #relatedAmong(members: readonly Node[], tree: Tree): (record: Node) => ScoredNode[] {
    const byBase = new Map(members.map((member) => [member.source.base, member]));
    return (record) =>
      (this.#buffer.related.get(record.source.base) ?? [])
        .flatMap((base) => byBase.get(base) ?? [])
        // A related line that failed too is chosen as a failure.
        .filter((node) => !statusIn(tree, node).some(isFailing))
        .map((node, rank) => ({ node, score: scoreOfRelated(tree, node, rank), reason: 'related' }));
  }

  #takeLine(line: string): void {
    const isOpen = this.#indented.length > 0;
    if (isOpen && !/^[ \t}\]]/.test(line)) this.#endIndented();
    this.lines += 1;
    if (line.length > LONGEST_DOCUMENT) this.#skippedLongLine = true;
    else if (this.#indented.length > 0 || (this.#isIndented && /^[{[]\r?$/.test(line))) {
      this.#indented.push(line);
      this.#indentedChars += line.length;
      if (line[0] === '}' || line[0] === ']' || this.#indentedChars > LONGEST_DOCUMENT) this.#endIndented();
    } else this.#takeRecord(line, this.lines);
  }

  #endIndented(): void {
    const lines = this.#indented.splice(0);
    this.#indentedChars = 0;
    if (lines.length > 0) this.#takeRecord(lines.join('\n'), this.lines - lines.length + 1);
  }

  #takeRecord(written: string, first: number): void {
    const text = written.trim();
    if (text === '') return;
    const { keep, drop, headLines = USUAL.edgeLines, checkTime } = this.#options;
    const action = keep.length + drop.length > 0 ? patternActionFor(text, this.#options) : undefined;
    if (action === 'drop') {
      this.#dropped += countLineEnds(text) + 1;
      return;
    }
    const line = this.#read(this.#projected(text), first, false) ?? this.#readText(written, first);
    if (this.#search) this.#searchIn(line, line.isOurs ? line.text : text, this.#search);

    let wanted: Omit<ScoredNode, 'node'> | undefined;
    if (action === 'keep' && this.#wanted.size < MOST_KEPT) wanted = { score: SCORES.highlight.keep, reason: 'keep' };
    else if (line.isOurs && this.textLines <= MOST_TEXT_LINES) wanted = { score: SCORES.line.text, reason: 'odd' };
    else if (this.#records < headLines) wanted = outerLine('head', this.#records);
    if (wanted) this.#wanted.set(line.base, wanted);
    const grade = this.#profiler.takeNotedGrade();
    const need = grade === GRADE.failure ? 'failure' : grade >= 0 ? 'noted' : undefined;
    const isListed = this.#base < LISTED_CHARS && this.#records < leadingMembers(this.#options);
    if (isListed) this.#listedUpTo = line.base;
    this.#buffer.add(line, need, isListed || wanted !== undefined);
    if (++this.#records % RECORDS_PER_TIME_CHECK === 0) checkTime();
  }

  #projected(text: string): string {
    const { fields } = this.#options;
    if (!fields || !isJson(text, this.#options)) return text;
    const projection = projectRecord(text, fields);
    this.#hasAField ||= projection.hasAny;
    return projection.text;
  }

  /** `text` also has the fields that are not shown. */
  #searchIn(line: LineRecord, text: string, search: Search<LineRecord>): void {
    let held: LineRecord | undefined;
    const hold = (): LineRecord => {
      held ??= { ...line, text: detach(line.text) };
      return held;
    };
    search.read({ text, base: line.base, hold }, this.#profiler.root, true);
  }

  /** A line that is not JSON still uses up its offsets, so that those noted in it point to no other line. */
  #read(text: string, first: number, isOurs: boolean): LineRecord | undefined {
    const base = this.#base;
    this.#base += text.length;
    if (!this.#profiler.read(text, base)) return undefined;
    const isSpaced = first === this.lines && text[text.indexOf('":') + 2] === ' ';
    return { text, base, space: isSpaced ? ' ' : '', isOurs, ordinal: this.#records, first, last: this.lines };
  }

  #readText(written: string, first: number): LineRecord {
    this.textLines += this.lines - first + 1;
    const shown = written.split('\n').map(withoutCodes).join('\n');
    return this.#read(textRecord(shown), first, true) as LineRecord;
  }
}

/** Records are events, and no list of things, if they have a level, or a time but no name. */
function isLog({ named }: Field): boolean {
  const meanings = [...named.values()].map(({ meaning }) => meaning);
  const has = (...some: KeyMeaning[]): boolean => some.some((meaning) => meanings.includes(meaning));
  return has('level', 'severity') || (has('time') && !has('name', 'id'));
}

function outerLine(reason: 'head' | 'tail', rank: number): Omit<ScoredNode, 'node'> {
  return { score: SCORES.line[reason] * SCORES.line.fade ** rank, reason };
}

function scoreOfRelated(tree: Tree, record: Node, rank: number): number {
  const { related, routineRelated, relatedFade } = SCORES.line;
  const message = messageIn(tree, record).at(-1);
  return (!message || countLike(message) > ROUTINE ? routineRelated : related) * relatedFade ** rank;
}
