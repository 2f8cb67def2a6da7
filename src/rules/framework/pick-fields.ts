import { isMap, type Json } from '../../base/json.js';
import { EVERY_ELEMENT, type Path } from '../../base/paths.js';

/** Returns a copy of a value with only the given paths. A map or list at the end of a path is kept, but emptied. */
export function pickFields(value: Json, paths: readonly Path[]): Json {
  if (Array.isArray(value)) {
    if (paths.every((path) => path.length === 0)) return [];
    return value.map((element, index) => {
      const within = paths.flatMap(([step, ...rest]): Path[] => {
        if (typeof step === 'object') return [[step.key], rest];
        return step === EVERY_ELEMENT || step === index ? [rest] : [];
      });
      return within.length > 0 ? pickFields(element, within) : null;
    });
  }
  if (!isMap(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, child]) => {
      const within = paths.filter(([step]) => step === key).map((path) => path.slice(1));
      return within.length > 0 ? [[key, pickFields(child, within)]] : [];
    }),
  );
}
