import TinyQueue from 'tinyqueue';

interface Waiting<Piece> {
  readonly piece: Piece;
  readonly worth: number;
  /** Breaks ties, so that the order never depends on the heap's layout. */
  readonly arrival: number;
}

/**
 * Pieces, the worthiest first, with ties going to the earlier one. A piece of no worth never comes.
 *
 * A piece is valued again only when it reaches the front, so a worth may fall freely. One that rises must be added again.
 */
export class ByWorth<Piece> implements Iterable<Piece> {
  readonly #queue = new TinyQueue<Waiting<Piece>>([], (a, b) => b.worth - a.worth || a.arrival - b.arrival);
  readonly #worthOf: (piece: Piece) => number;
  #arrivals = 0;

  constructor(pieces: Iterable<Piece>, worthOf: (piece: Piece) => number) {
    this.#worthOf = worthOf;
    this.add(pieces);
  }

  add(pieces: Iterable<Piece>): void {
    for (const piece of pieces) this.#push(piece, this.#worthOf(piece));
  }

  *[Symbol.iterator](): Iterator<Piece> {
    for (let next = this.#queue.pop(); next; next = this.#queue.pop()) {
      const worth = this.#worthOf(next.piece);
      if (worth < next.worth && worth < (this.#queue.peek()?.worth ?? 0)) this.#push(next.piece, worth);
      else if (worth > 0) yield next.piece;
    }
  }

  #push(piece: Piece, worth: number): void {
    if (worth > 0) this.#queue.push({ piece, worth, arrival: this.#arrivals++ });
  }
}
