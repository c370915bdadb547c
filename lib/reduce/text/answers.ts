// What a query found in a log or a listing, and how much of each unit to show.
import { type MatchedUnit, type QueryMatches, USUAL } from '../contract.ts';
import type { Query } from '../query/query.ts';
import { type Ranking, TermCounts } from '../query/ranking.ts';
import type { Style } from './excerpt.ts';
import type { Filler, Piece } from './filler.ts';
import { fold, foldAround } from './fold.ts';
import type { Line } from './line.ts';
import { foldMarker } from './markers.ts';
import type { Selector } from './selector.ts';

/** The search of one input, when it is over. */
export interface SearchResult<Held extends Line = Line> {
  readonly query: Query;
  /** For the rarity of each term. */
  readonly ranking: Pick<Ranking<unknown>, 'scoreOf' | 'rarestOf'>;
  /** The best first. All their lines are held. */
  readonly units: readonly { readonly unit: readonly Held[]; readonly score: number }[];
}

interface Answer {
  readonly lines: Piece;
  /** The lines that make it an answer, the best first. */
  readonly keyLines: Piece;
  /** 1 for the best match. Trouble that was asked about adds to it. */
  readonly rank: number;
  readonly isTroubled: boolean;
}

const KEY_LINES = 3;
const TROUBLE_RANK = 0.6;
/** Answers that rank this close to the best may each be the one that was meant. */
const CLOSE_TO_BEST = 0.8;
/** Shares of the room: for the key lines of close answers, for one answer in part, and for matches beside failures. */
const SHARE = { keyLines: 0.4, part: 0.6, besideAskedTrouble: 0.5, besideFailures: 0.8 };

/** How many units are worth holding for a budget. */
export function mostAnswersIn(budget: number): number {
  return Math.min(20 + Math.floor(budget / 100), 1000);
}

export class Answers implements QueryMatches {
  readonly #found: SearchResult;
  readonly #selector: Selector;
  readonly #answers: readonly Answer[];
  readonly #lines: ReadonlySet<Line>;

  constructor(found: SearchResult, selector: Selector) {
    this.#found = found;
    this.#selector = selector;
    const troubled = found.query.isAboutTrouble ? (selector.troubled?.() ?? []) : [];
    const unmatched = troubled.filter(({ line }) => !found.units.some(({ unit }) => unit.includes(line)));
    const units = [...found.units, ...unmatched.map(({ unit }) => ({ unit, score: this.#scoreOf(unit) }))];
    const best = Math.max(...units.map(({ score }) => score)) || 1;
    this.#answers = units
      .map(({ unit, score }) => {
        const troubles = troubled.map(({ line }) => line).filter((line) => unit.includes(line));
        const isTroubled = troubles.length > 0;
        const keyLines = [...new Set([...troubles, ...this.#bestLinesOf(unit)])];
        return { lines: unit, keyLines, rank: score / best + (isTroubled ? TROUBLE_RANK : 0), isTroubled };
      })
      .sort((a, b) => b.rank - a.rank);
    this.#lines = new Set(units.flatMap(({ unit }) => unit));
  }

  get count(): number {
    return this.#answers.length + this.#askedFailures().length;
  }

  /** An answer's lines are folded later than others, and around what matched. */
  styled(style: Style, budget: number, isWidthStated: boolean): Style {
    const widthOf = (line: Line): number =>
      this.#lines.has(line) && !isWidthStated
        ? Math.max(style.widthOf(line), Math.floor(budget / 3))
        : style.widthOf(line);
    const usual = style.fold ?? fold;
    // An answer stands for itself, and not for the lines that only look like it.
    const countsOf: Style['countsOf'] = (line) =>
      style.countsOf(line) && (this.#lines.has(line) ? 'identical' : style.countsOf(line));
    return { ...style, widthOf, countsOf, fold: (line, width) => this.#foldAtHit(line, width) ?? usual(line, width) };
  }

  /** The best answers first and whole. One that is too long is shown from its key lines outwards. */
  fill(filler: Filler): void {
    const answers = this.#answers;
    const hasFailures = this.#selector.failures > 0;
    const isTroubleAsked = this.#found.query.isAboutTrouble && (hasFailures || answers.some((one) => one.isTroubled));
    const share = isTroubleAsked ? SHARE.besideAskedTrouble : hasFailures ? SHARE.besideFailures : 1;
    const reserved = (1 - share) * filler.left;
    const shareFor = ({ isTroubled }: Answer): number => (isTroubled ? 1 : 1 - reserved / Math.max(filler.left, 1));

    const close = answers.filter(({ rank }) => rank >= CLOSE_TO_BEST * (answers[0] as Answer).rank);
    filler.take(
      close.map(({ keyLines }) => keyLines),
      'query',
      SHARE.keyLines * share,
    );
    for (const answer of answers) {
      if (filler.take([answer.lines], 'query', shareFor(answer))) continue;
      const pieces = outwards(answer).map((line) => [line]);
      filler.takeUnbroken(answer === answers[0] ? pieces : [answer.keyLines], 'query', SHARE.part * shareFor(answer));
    }
  }

  units(width: number): MatchedUnit[] {
    const textOf = (line: Line): string => {
      const chars = Math.max(Math.floor(width / 2), Math.min(width, USUAL.lineChars));
      return line.stamp + (this.#foldAtHit(line, chars) ?? fold(line, chars));
    };
    const wanted = [...this.#answers.map(outwards), ...this.#askedFailures()];
    // What a question about trouble matches in a log is mostly chance, so the failures come right after the best match.
    wanted.splice(1, 0, ...wanted.splice(this.#answers.length));
    return wanted.map((lines) => {
      const shown = new Map<Line, string>();
      let left = width;
      for (const line of lines) {
        const added = this.#selector.withHeadings(line).filter((part) => !shown.has(part));
        left -= added.reduce((chars, part) => chars + textOf(part).length + 1, 0);
        if (left < 0 && shown.size > 0) break;
        for (const part of added) shown.set(part, textOf(part));
      }
      return { lines: numbered(shown) };
    });
  }

  #askedFailures(): readonly Piece[] {
    return this.#found.query.isAboutTrouble && this.#selector.failures > 0 ? this.#selector.headlines() : [];
  }

  #scoreOf(lines: Piece): number {
    const terms = new TermCounts();
    for (const line of lines) terms.add(this.#found.query.hitsIn(heldTextOf(line)), line.text.length);
    return this.#found.ranking.scoreOf(terms);
  }

  #bestLinesOf(unit: Piece): Line[] {
    const scored = unit.map((line) => ({ line, score: this.#scoreOf([line]) })).sort((a, b) => b.score - a.score);
    const least = (scored[0]?.score ?? 0) / 3;
    return scored.filter(({ score }, at) => at === 0 || (at < KEY_LINES && score > least)).map(({ line }) => line);
  }

  #foldAtHit(line: Line, width: number): string | undefined {
    if (!this.#lines.has(line) || line.overflow || line.pinnedAt >= 0 || line.text.length <= width) return undefined;
    const hit = this.#found.ranking.rarestOf(this.#found.query.hitsIn(line.text));
    const lead = Math.floor(width / 4);
    return hit && foldAround(line, lead, hit.start, width - lead);
  }
}

/** Of a line that was too long to hold, the parts that were. */
export function heldTextOf({ text, overflow }: Line): string {
  return overflow ? overflow.parts.map((part) => part.text).join('\n') : text;
}

/** The key lines, and then the others by how near they are to one. What follows a line says more than what leads to it. */
function outwards({ lines, keyLines }: Answer): Line[] {
  const distanceOf = (line: Line): number =>
    Math.min(...keyLines.map(({ index }) => (line.index < index ? 2 * (index - line.index) : line.index - index)));
  return [...new Set([...keyLines, ...lines.toSorted((a, b) => distanceOf(a) - distanceOf(b))])];
}

/** In order, with the parts of one long line joined again. */
function numbered(texts: ReadonlyMap<Line, string>): { number: number; text: string }[] {
  const lines = [...texts.keys()].sort((a, b) => a.index - b.index);
  const rows: { number: number; text: string }[] = [];
  const folded = (chars: number): string => (chars > 0 ? foldMarker(chars) : '');
  lines.forEach((line, at) => {
    const { number, part } = line;
    const [above, below] = [lines[at - 1], lines[at + 1]];
    if (above?.number !== number) rows.push({ number, text: folded(part?.from ?? 0) });
    const next = below?.number === number ? below.part?.from : part?.whole.chars;
    (rows.at(-1) as { text: string }).text += texts.get(line) + folded((next ?? 0) - (part?.to ?? 0));
  });
  return rows;
}
