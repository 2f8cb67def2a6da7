import { bind, choose } from '../../cel/writer.js';
import { isUnknown, UNKNOWN } from '../../rules/framework/cel-facts.js';
import { END_MARK, INDEX_MARK } from './edits.js';

// The API server fills in its defaults after each mutation of a policy, and a later step would take those for the
// user's own values. So a policy has one mutation, and works out by itself what its earlier steps made of the object.

const MAX_EDITS = 50;
/** The most keys and elements that are copied at one depth. */
const MAX_CHILDREN = 400;
/** Each depth costs at most 80,000, of 1,000,000 for one preview and 10,000,000 for the policy. */
export const MAX_PREVIEW_DEPTH = 12;
export const MAX_TOTAL_DEPTH = 80;

/** The object after some edits of at most `depth` steps, none of which removes. `UNKNOWN` if that costs too much. */
export function previewOf(object: string, edits: string, depth: number): string {
  const steps = 'k.substring(1).split("/").map(t, t.replace("~1","/").replace("~0","~"))';
  const parsed = `${edits}.map(k, k.startsWith("/") && size(${edits}[k])==2, [dyn(${steps}),dyn(${edits}[k][1])])`;
  const edited = bind(
    'e0',
    parsed,
    choose('size(e0)==0', `dyn(${object})`, bind('v0', `dyn(${object})`, rebuilt(0, depth))),
  );
  return choose(`size(${edits})>${MAX_EDITS}`, UNKNOWN, edited);
}

/** The value `v` at a depth, after the edits `e` that lead through it. Each is its steps and its value. */
function rebuilt(depth: number, deepest: number): string {
  const [value, edits, steps, keys, children] = ['v', 'e', 't', 'k', 'c'].map(
    (name) => `${name}${depth}`,
  ) as [string, string, string, string, string];
  const own = `${edits}[0][1]`;
  if (depth === deepest) return own;
  const isList = `type(${value})==list`;
  const added = `${steps}.transformList(i, t, ${steps}.indexOf(t)==i && !(t in m), t)`;
  const allKeys = choose(
    isList,
    `${value}.transformList(i, x, "${INDEX_MARK}"+string(i))`,
    bind('m', `${value}==null ? dyn({}) : ${value}`, `m.map(k, string(k))+${added}`),
  );
  const child = choose(
    isList,
    `${value}[i]`,
    choose(`${value}!=null && k in ${value}`, `${value}[k]`, 'dyn(null)'),
  );
  const below = bind(`e${depth + 1}`, `${edits}.filter(e, e[0][${depth}]==k)`, rebuilt(depth + 1, deepest));
  const edited = `${keys}.transformList(i, k, ${bind(`v${depth + 1}`, child, choose(`k in ${steps}`, below, `v${depth + 1}`))})`;
  const appended = `${edits}.filter(e, e[0][${depth}]=="${END_MARK}").map(e, e[1])[?0].orValue([])`;
  const whole = choose(
    isList,
    `dyn(${children}+${appended})`,
    `dyn(${keys}.transformMapEntry(i, k, {k:${children}[i]}))`,
  );
  const checked = choose(`${children}.exists(x, ${isUnknown('x')})`, UNKNOWN, whole);
  // Each parent has a share of the limit, by its share of the edits.
  const isTooLarge = `${value}!=null && size(${value})*size(e0)>${MAX_CHILDREN}*size(${edits})`;
  const through = bind(
    steps,
    `${edits}.map(e, string(e[0][${depth}]))`,
    bind(keys, allKeys, bind(children, edited, checked)),
  );
  return choose(`size(${edits}[0][0])==${depth}`, own, choose(isTooLarge, UNKNOWN, through));
}
