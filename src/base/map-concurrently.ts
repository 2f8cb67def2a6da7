/** Maps items in their order, with at most so many tasks running. After a failure no more are started. */
export async function mapConcurrently<Item, Value>(
  concurrency: number,
  items: readonly Item[],
  task: (item: Item) => Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  // A loop that throws closes a generator, for the other loops too.
  const pending = (function* () {
    yield* items.entries();
  })();
  const work = async (): Promise<void> => {
    for (const [index, item] of pending) values[index] = await task(item);
  };
  await Promise.all(items.slice(0, concurrency).map(work));
  return values;
}
