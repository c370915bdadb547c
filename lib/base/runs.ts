/** Splits a list wherever the key changes. */
export function runsOf<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  let key: unknown;
  for (const item of items) {
    const last = runs.at(-1);
    if (last && keyOf(item) === key) last.push(item);
    else runs.push([item]);
    key = keyOf(item);
  }
  return runs;
}
