/** Adds a value to the list that a map has under a key. */
export function addTo<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}
