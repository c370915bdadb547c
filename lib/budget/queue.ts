export interface Entry<Item> {
  readonly item: Item;
  readonly rank: number;
  /** Breaks ties, so that the order never depends on the heap's layout. */
  readonly arrival: number;
}

const outranks = <Item>(a: Entry<Item>, b: Entry<Item>): boolean =>
  a.rank > b.rank || (a.rank === b.rank && a.arrival < b.arrival);

/** A binary heap: the highest rank first, and among equals the first that came. */
export class Queue<Item> {
  readonly #heap: Entry<Item>[] = [];
  #arrivals = 0;

  get topRank(): number {
    return this.#heap[0]?.rank ?? Number.NEGATIVE_INFINITY;
  }

  push(item: Item, rank: number): void {
    const heap = this.#heap;
    const entry = { item, rank, arrival: this.#arrivals++ };
    let at = heap.length;
    while (at > 0) {
      const parent = heap[(at - 1) >> 1] as Entry<Item>;
      if (!outranks(entry, parent)) break;
      heap[at] = parent;
      at = (at - 1) >> 1;
    }
    heap[at] = entry;
  }

  pop(): Entry<Item> | undefined {
    const heap = this.#heap;
    const top = heap[0];
    const last = heap.pop();
    if (!last || last === top) return top;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      const right = heap[child + 1];
      if (right && outranks(right, heap[child] as Entry<Item>)) child += 1;
      const best = heap[child] as Entry<Item>;
      if (!outranks(best, last)) break;
      heap[at] = best;
      at = child;
    }
    heap[at] = last;
    return top;
  }
}
