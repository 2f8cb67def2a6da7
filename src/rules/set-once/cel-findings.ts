import { formatPath, type Path } from '../../base/paths.js';
import { anyOf, bind, choose, type CelWriter } from '../../cel/writer.js';
import { equalsString } from '../../cel/values.js';

// What the checks of a frozen field find. The two versions of the value in hand are always `v[0]` and `v[1]`.

export const [OLD, NEW] = ['v[0]', 'v[1]'];
/** The stored object and the new one. A typed `object` would draw warnings from the policy's type check. */
export const OBJECTS = ['dyn(oldObject)', 'dyn(object)'] as const;
/** The finding that all is well. */
export const NOTHING = 'dyn(null)';
/** Whether CEL takes the values in hand for equal. Each is in a list, since a comparison costs by the size of its operands. */
export const LOOK_ALIKE = `[${OLD}]==[${NEW}]`;

/** Where a check is, and how often its code may run there. */
export interface FrozenLocation {
  cel: CelWriter;
  /** The parts of its path: some of a rule's, and code for the old and new index of an element. */
  trail: readonly (Path | string)[];
  /** The lengths of the lists that the code around it walks. */
  lengths: readonly string[];
  /** Code for the version whose indexes name it: 1, or 0 if its element is gone. */
  side?: string;
}

const MAX_SHOWN = 80;

/** `body`, with other values in hand. */
export function withValues(old: string, next: string, body: string): string {
  return bind('v', `[${old},${next}]`, body);
}

/** `body`, with the values at a path of both objects in hand. */
export function atPath(cel: CelWriter, path: Path, body: string): string {
  return bind('v', `[${OBJECTS.join()}].map(o, ${cel.value('o', path)})`, body);
}

/** Whether a value is null or "". For a name it costs less than `isNullOrEmpty`, which builds a list. */
export function isUnsetValue(value: string): string {
  return anyOf([`${value}==null`, equalsString(value, '""')]);
}

/** Whether both values in hand have a type. */
export function areBoth(type: 'map' | 'list'): string {
  return `type(${OLD})==${type} && type(${NEW})==${type}`;
}

/** The spot one more part down the path. */
export function further(location: FrozenLocation, part: Path | string): FrozenLocation {
  return { ...location, trail: [...location.trail, part] };
}

/** A forbidden change of the value in hand, or of one of its keys. */
export function changed(location: FrozenLocation, key?: string): string {
  const parts = key === undefined ? [NEW] : [`${NEW}[?${key}].orValue(null)`, key];
  return `dyn([${[nameOfLocation(location), ...parts].map((part) => `dyn(${part})`).join()}])`;
}

/** A value that is past a limit. */
export function tooLarge(location: FrozenLocation, limit: string, unit: string): string {
  return `dyn(${nameOfLocation(location)}+": over "+string(${limit})+" ${unit}")`;
}

/** Left to the webhook, which needs no reason. */
export const UNSURE = 'dyn("")';

/** The first of a list of findings that is not nothing. */
export function firstFinding(list: string): string {
  return `${list}.filter(f, f!=null)[?0].orValue(null)`;
}

function nameOfLocation({ cel, trail, side = '1' }: FrozenLocation): string {
  const pieces: string[] = [];
  let text = '';
  for (const [position, part] of trail.entries()) {
    if (typeof part === 'string') {
      pieces.push(cel.text(`${text}[`), `string(${part}[${side}])`);
      text = ']';
    } else text += position === 0 ? formatPath(part) : formatPath(['_', ...part]).slice(1);
  }
  cel.extraCost += (JSON.stringify(trail).length * (pieces.length + 3)) / 10;
  return [...pieces, cel.text(text)].join('+');
}

/** A change in the engine's words. A long key or value is left out. */
export function wordingOf(problem: string): (cel: CelWriter, finding: string) => string {
  const shown = (value: string): string =>
    bind('t', `"%s".format([[${value}]])`, `size(t)>${MAX_SHOWN + 4} ? "..." : t.substring(1,size(t)-1)`);
  return (cel, finding) => {
    const [name, value, key] = [`${finding}[0]`, `${finding}[1]`, `${finding}[2]`];
    const isBare = `size(${key})<=${MAX_SHOWN} && ${key}.matches("^[\\\\w/:$-]+$")`;
    const step = choose(`size(${finding})<3`, '""', choose(isBare, `"."+${key}`, `"["+${shown(key)}+"]"`));
    const given = choose(`type(${value})==double`, `string(${value})`, shown(value));
    return `string(${name})+${step}+": Invalid value: "+${given}+${cel.text(`: ${problem}`)}`;
  };
}
