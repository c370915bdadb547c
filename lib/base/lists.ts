/** Splits a list wherever the key changes. */
export function* runsOf<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Generator<[Item, ...Item[]]> {
  let run: [Item, ...Item[]] | undefined;
  for (const item of items) {
    if (run && keyOf(item) === keyOf(run[0])) run.push(item);
    else {
      if (run) yield run;
      run = [item];
    }
  }
  if (run) yield run;
}

/** Binary search: how many items at the start pass a test that all the later ones fail. */
export function countUpTo<Item>(items: ArrayLike<Item>, passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function firstOfEach<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** The first of each list, then the second of each, and so on. */
export function byTurns<Item>(lists: Iterable<readonly Item[]>): Item[] {
  const turns: Item[][] = [];
  for (const list of lists) {
    list.forEach((item, turn) => {
      turns[turn] ??= [];
      turns[turn].push(item);
    });
  }
  return turns.flat();
}

export function present<Item>(...items: readonly (Item | undefined | false)[]): Item[] {
  return items.filter((item): item is Item => item !== undefined && item !== false);
}

export function sumOf<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}
