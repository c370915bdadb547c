import type { Excerpt } from '../text/excerpt.ts';
import type { Template } from '../text/templates.ts';
import { type Entry, withHeadings } from './entry.ts';
import type { Piece } from './order.ts';

/** After so many pieces that did not fit, the room counts as full. */
const MAX_MISSES = 30;

/** Adds pieces to an excerpt, each with its headings, and keeps count of the room. */
export class Filler {
  readonly #excerpt: Excerpt;
  readonly #floods: (template: Template) => boolean;
  readonly #shownFloods = new Set<Template>();
  #left: number;
  #hasGrown = false;

  constructor(excerpt: Excerpt, room: number, floods: (template: Template) => boolean) {
    this.#excerpt = excerpt;
    this.#left = room;
    this.#floods = floods;
  }

  fits(pieces: readonly Piece[]): boolean {
    return pieces.length <= this.#left / 8 && this.#excerpt.costOf(this.#missing(pieces.flat())) <= this.#left;
  }

  /** `fill` is given the characters that it may use, and returns those that it did not. */
  spend(share: number, fill: (chars: number) => number): void {
    const chars = Math.floor(share * this.#left);
    this.#left -= chars - fill(chars);
    this.#hasGrown = true;
  }

  /** Takes what fits, in the order given. */
  take(pieces: readonly Piece[], reason: string, share = 1, mostMisses = MAX_MISSES): void {
    const reserved = (1 - share) * this.#left;
    let misses = 0;
    for (const piece of pieces) {
      const first = piece[0] as Entry;
      if (this.#shownFloods.has(first.template)) continue;
      if (this.#add(piece, reason, reserved)) {
        if (this.#floods(first.template)) this.#shownFloods.add(first.template);
      } else if (++misses > mostMisses) return;
    }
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
    if (cost > this.#left - reserved && this.#hasGrown) {
      this.#left += this.#excerpt.compact();
      this.#hasGrown = false;
      cost = this.#excerpt.costOf(lines);
    }
    if (cost > this.#left - reserved) return false;
    for (const line of lines) this.#excerpt.add(line, piece.includes(line) ? reason : 'heading');
    this.#left -= cost;
    this.#hasGrown = true;
    return true;
  }

  #missing(piece: Piece): Entry[] {
    return withHeadings(piece).filter((line) => !this.#excerpt.has(line));
  }
}
