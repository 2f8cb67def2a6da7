import { createHash } from 'node:crypto';

/** Returns a deterministic random generator for a seed. */
export function seededRandom(...seed) {
  let throws = 0;
  const fraction = () => createHash('sha256').update(`${seed} ${throws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  const chance = (probability) => fraction() < probability;
  return {
    between,
    chance,
    pick: (items) => items[between(0, items.length - 1)],
    maybe: (probability, value) => (chance(probability) ? value : undefined),
    times: (least, most, make) => Array.from({ length: between(least, most) }, (_, index) => make(index)),
    /** Picks distinct items, in a random order. */
    some(items, least, most = least) {
      const left = [...items];
      return Array.from(
        { length: Math.min(between(least, most), left.length) },
        () => left.splice(between(0, left.length - 1), 1)[0],
      );
    },
  };
}
