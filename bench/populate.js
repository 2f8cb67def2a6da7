/** Creates objects numbered `from` to `to`, several at a time. */
export async function populate(plane, path, from, to, objectFor) {
  let next = from;
  const worker = async () => {
    while (next < to) await plane.create(path, objectFor(next++));
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}
