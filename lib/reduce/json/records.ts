import { countLineEnds } from '../../base/text.ts';
import type { ReduceOptions, Reducer, Reduction } from '../contract.ts';
import { asDisplayed } from '../text/terminal.ts';
import { LEADING_MEMBERS, LONGEST_DOCUMENT, TABLES_FULL } from './document.ts';
import { evidenceOf } from './evidence.ts';
import { HeldLines, type Line } from './held.ts';
import { textRecord } from './markers.ts';
import { countLike, isFailing, messageOf, statusOf } from './members.ts';
import { MOST_KEPT, Profile, spotsOf, wishFor } from './profile.ts';
import { reductionOf } from './reduction.ts';
import { bestTraitsOf, type Lead, sortedSpotsOf } from './survey.ts';
import { type Node, nodeOf, sizeOf, Tree } from './tree.ts';
import { GRADE, WEIGHTS } from './weights.ts';

const LINES_FULL = 'too many unusual records to hold';
const RECORD_TOO_LONG = `a line over ${LONGEST_DOCUMENT} chars skipped`;
export const MOST_TEXT_LINES = 20;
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
  readonly #profile: Profile;
  readonly #held: HeldLines;
  /** Worth and reason by `base`, for lines that are wanted whatever they hold. */
  readonly #wanted = new Map<number, Omit<Lead, 'node'>>();
  #unended = '';
  #indented: string[] = [];
  #indentedChars = 0;
  /** Never 0, which marks a document. */
  #base = 1;
  #records = 0;
  #dropped = 0;
  #skippedLongLine = false;

  constructor(options: ReduceOptions, isIndented: boolean) {
    this.#options = options;
    this.#isIndented = isIndented;
    this.#profile = new Profile(options, undefined);
    this.#held = new HeldLines(() => spotsOf(this.#profile.root));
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
    const profile = this.#profile;
    const { tailLines, checkTime } = this.#options;
    const lines = this.#held.finish(tailLines);
    const filled = [
      profile.isFull && TABLES_FULL,
      this.#held.isFull && LINES_FULL,
      this.#skippedLongLine && RECORD_TOO_LONG,
    ];
    const traits = bestTraitsOf(profile);
    const { largeEnds, values } = profile;
    const tree = new Tree({
      spots: sortedSpotsOf(traits),
      leading: LEADING_MEMBERS,
      largeEnds,
      patterns: undefined,
      checkTime,
    });
    const root: Node = { ...nodeOf({ text: '', base: 0, space: '' }, profile.root), kind: 'lines', end: this.#base };
    const members = lines.map((line) =>
      nodeOf(line, profile.root, { parent: root, index: line.first, lastIndex: line.last }),
    );
    tree.setContents(root, { count: this.lines, members });

    const byBase = new Map(members.map((member) => [member.source.base, member]));
    const relatedTo = (record: Node): Lead[] =>
      (this.#held.related.get(record.source.base) ?? [])
        .flatMap((base) => byBase.get(base) ?? [])
        // Other failures compete as failures.
        .filter((node) => !statusOf(tree, node).some(isFailing))
        .map((node, rank) => ({ node, worth: worthOfRelated(tree, node, rank), reason: 'related' }));
    const leads: Lead[] = [
      // A record that is most of the input is the document that was asked for.
      ...members
        .filter((node) => 2 * sizeOf(node) > sizeOf(root))
        .map((node): Lead => ({ node, worth: WEIGHTS.interest.root, reason: 'structure' })),
      ...members.flatMap((node) => {
        const wanted = this.#wanted.get(node.source.base);
        return wanted ? { ...wanted, node } : [];
      }),
      ...members
        .toReversed()
        .slice(0, tailLines)
        .map((node, rank) => ({ node, ...outerLine('tail', rank) })),
    ];
    const tablesFilled = filled.filter((table) => table !== false);
    const survey = {
      tree,
      root,
      leads,
      values,
      leastChars: Number.POSITIVE_INFINITY,
      dropped: this.#dropped,
      tablesFilled,
      relatedTo,
    };
    return reductionOf({ ...evidenceOf(traits, tree, root), ...survey }, this.#options);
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
    const { keep, drop, headLines, checkTime } = this.#options;
    const wish = keep.length + drop.length > 0 ? wishFor(text, this.#options) : undefined;
    if (wish === 'drop') {
      this.#dropped += countLineEnds(text) + 1;
      return;
    }
    const { ledger } = this.#profile;
    ledger.noted = -1;
    const line = this.#read(text, first, false) ?? this.#readText(written, first);

    let wanted: Omit<Lead, 'node'> | undefined;
    if (wish === 'keep' && this.#wanted.size < MOST_KEPT) wanted = { worth: WEIGHTS.clue.keep, reason: 'keep' };
    else if (line.isOurs && this.textLines <= MOST_TEXT_LINES) wanted = { worth: WEIGHTS.line.text, reason: 'odd' };
    else if (this.#records < headLines) wanted = outerLine('head', this.#records);
    if (wanted) this.#wanted.set(line.base, wanted);
    const need = ledger.noted === GRADE.failure ? 'failure' : ledger.noted >= 0 ? 'noted' : undefined;
    this.#held.add(line, need, wanted !== undefined);
    if (++this.#records % RECORDS_PER_TIME_CHECK === 0) checkTime();
  }

  /** A line that fails part of the way has spots of its own, which so lead to no held line. */
  #read(text: string, first: number, isOurs: boolean): Line | undefined {
    const base = this.#base;
    this.#base += text.length;
    if (!this.#profile.read(text, base)) return undefined;
    const isSpaced = first === this.lines && text[text.indexOf('":') + 2] === ' ';
    return { text, base, space: isSpaced ? ' ' : '', isOurs, first, last: this.lines };
  }

  #readText(written: string, first: number): Line {
    this.textLines += this.lines - first + 1;
    const shown = written.split('\n').map(asDisplayed).join('\n');
    return this.#read(textRecord(shown), first, true) as Line;
  }
}

function outerLine(reason: 'head' | 'tail', rank: number): Omit<Lead, 'node'> {
  return { worth: WEIGHTS.line[reason] * WEIGHTS.line.fade ** rank, reason };
}

function worthOfRelated(tree: Tree, record: Node, rank: number): number {
  const { related, routineRelated, relatedFade } = WEIGHTS.line;
  const message = messageOf(tree, record).at(-1);
  return (!message || countLike(message) > ROUTINE ? routineRelated : related) * relatedFade ** rank;
}
