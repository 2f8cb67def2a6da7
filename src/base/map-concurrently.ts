/** Maps items with at most `concurrency` tasks running at once, keeping their order. No task starts after a failure. */
export async function mapConcurrently<Item, Value>(
  concurrency: number,
  items: readonly Item[],
  task: (item: Item) => Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  // The workers share one generator. A `for...of` loop that throws closes it, which stops the other workers too.
  const pending = (function* () {
    yield* items.entries();
  })();
  const work = async (): Promise<void> => {
    for (const [index, item] of pending) values[index] = await task(item);
  };
  await Promise.all(items.slice(0, concurrency).map(work));
  return values;
}
