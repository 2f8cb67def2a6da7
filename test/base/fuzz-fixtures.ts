import fc from 'fast-check';

export const seeded = (numRuns) => ({ seed: 8443, numRuns });
const plainJson = fc.jsonValue({ maxDepth: 3 }).map((value) => JSON.parse(JSON.stringify(value)));

/** A valid document with one of its values, at any depth, replaced or removed. */
export function damaged(document) {
  const paths = (value, path) => [
    path,
    ...Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, child]) =>
      paths(child, [...path, key]),
    ),
  ];
  return fc
    .tuple(fc.constantFrom(...paths(document, []).slice(1)), fc.option(plainJson, { nil: undefined }))
    .map(([path, value]) => {
      const copy = structuredClone(document);
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
      return JSON.stringify(copy);
    });
}
