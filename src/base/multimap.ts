/** Appends a value to the list under `key`, and creates the list if needed. */
export function addTo<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}
