/** Appends a value to the list under `key`, and creates the list if needed. */
export function addTo<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}

/** Groups the items that have the same key, in the order in which each key first appears. Node 20 has no `Map.groupBy`. */
export function groupBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item, index: number) => string,
): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  items.forEach((item, index) => addTo<string, Item>(groups, keyOf(item, index), item));
  return [...groups.values()];
}

/** Groups each run of neighbours that have the same key. */
export function groupNeighboursBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): [Item, ...Item[]][] {
  let [run, previous]: [number, string?] = [0];
  return groupBy(items, (item) => {
    const key = keyOf(item);
    if (key !== previous) run++;
    previous = key;
    return String(run);
  });
}
