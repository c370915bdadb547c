import TinyQueue from 'tinyqueue';

/** What the engine needs to know of a piece. Cost and worth may both change as other pieces are kept. */
export interface Pricing<Piece> {
  /** The characters that keeping the piece would add now, less those of the markers that it would replace. */
  cost(piece: Piece): number;
  /** How much the piece is wanted now. One of no worth is not kept, however much room is left. */
  worth(piece: Piece): number;
  /** Marks the piece as kept, and returns any pieces that this made worth more or newly possible. */
  keep(piece: Piece): Iterable<Piece> | undefined;
}

interface Offer<Piece> {
  readonly piece: Piece;
  readonly worth: number;
  /** Breaks ties, so that the order never depends on the heap's layout. */
  readonly arrival: number;
}

/**
 * Keeps pieces, the worthiest first, until nothing more fits, and returns the room that is left. Ties go to the
 * earlier piece. The caller starts from a text of markers alone; no text is rendered here.
 *
 * A piece is priced again only when it reaches the front, so a worth may fall freely but must rise through `keep`.
 */
export function choose<Piece>(pieces: Iterable<Piece>, room: number, pricing: Pricing<Piece>): number {
  const queue = new TinyQueue<Offer<Piece>>([], (a, b) => b.worth - a.worth || a.arrival - b.arrival);
  let arrivals = 0;
  const offer = (offered: Iterable<Piece>): void => {
    for (const piece of offered) {
      const worth = pricing.worth(piece);
      if (worth > 0) queue.push({ piece, worth, arrival: arrivals++ });
    }
  };
  offer(pieces);

  let left = room;
  const kept = new Set<Piece>();
  for (let entry = queue.pop(); entry; entry = queue.pop()) {
    const { piece } = entry;
    if (kept.has(piece)) continue;
    const cost = pricing.cost(piece);
    if (cost > left) continue;
    const worth = pricing.worth(piece);
    if (worth <= 0) continue;
    if (worth < entry.worth && worth < (queue.peek()?.worth ?? 0)) {
      queue.push({ piece, worth, arrival: arrivals++ });
      continue;
    }
    left -= cost;
    kept.add(piece);
    offer(pricing.keep(piece) ?? []);
  }
  return left;
}
