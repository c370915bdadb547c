import type { Excerpt } from './excerpt.ts';
import type { Line } from './line.ts';
import type { Selector } from './selector.ts';
import type { Template } from './templates.ts';

/** Lines that are shown together or not at all. */
export type Piece = readonly Line[];

/** After so many pieces that did not fit, the room counts as full. */
const MAX_MISSES = 30;

/** Adds pieces to an excerpt in a given order, each line with its headings, and keeps count of the room. */
export class Filler {
  readonly #excerpt: Excerpt;
  readonly #withHeadings: Selector['withHeadings'];
  readonly #isShownOnce: (template: Template) => boolean;
  readonly #shownOnce = new Set<Template>();
  #hasGrown = false;
  left: number;

  constructor(
    excerpt: Excerpt,
    room: number,
    withHeadings: Selector['withHeadings'],
    isShownOnce: (template: Template) => boolean = () => false,
  ) {
    this.#excerpt = excerpt;
    this.left = room;
    this.#withHeadings = withHeadings;
    this.#isShownOnce = isShownOnce;
  }

  fits(pieces: readonly Piece[]): boolean {
    return pieces.length <= this.left / 8 && this.#excerpt.costOf(this.#missing(pieces.flat())) <= this.left;
  }

  /** `fill` is given the characters that it may use, and returns those that it did not. */
  spend(share: number, fill: (chars: number) => number): void {
    const chars = Math.floor(share * this.left);
    this.left -= chars - fill(chars);
    this.#hasGrown = true;
  }

  /** Takes what fits into a share of the room that is left, and tells whether that was all. */
  take(pieces: readonly Piece[], reason: string, share = 1, mostMisses = MAX_MISSES): boolean {
    const reserved = (1 - Math.min(share, 1)) * this.left;
    let misses = 0;
    for (const piece of pieces) {
      const { template } = piece[0] as Line;
      if (this.#shownOnce.has(template)) continue;
      if (this.#add(piece, reason, reserved)) {
        if (this.#isShownOnce(template)) this.#shownOnce.add(template);
      } else if (++misses > mostMisses) break;
    }
    return misses === 0;
  }

  /** Stops at the first piece that does not fit. */
  takeUnbroken(pieces: readonly Piece[], reason: string, share: number): void {
    this.take(pieces, reason, share, 0);
  }

  /** Tells whether the piece is now shown. */
  #add(piece: Piece, reason: string, reserved: number): boolean {
    const lines = this.#missing(piece);
    if (lines.length === 0) return true;
    let cost = this.#excerpt.costOf(lines);
    if (cost > this.left - reserved && this.#hasGrown) {
      this.left += this.#excerpt.compact();
      this.#hasGrown = false;
      cost = this.#excerpt.costOf(lines);
    }
    if (cost > this.left - reserved) return false;
    const own = new Set(piece);
    for (const line of lines) this.#excerpt.add(line, own.has(line) ? reason : 'heading');
    this.left -= cost;
    this.#hasGrown = true;
    return true;
  }

  #missing(piece: Piece): Line[] {
    const needed = new Set(piece.flatMap(this.#withHeadings));
    return [...needed].filter((line) => !this.#excerpt.has(line)).sort((a, b) => a.index - b.index);
  }
}
