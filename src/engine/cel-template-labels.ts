import { pathCovers } from '../base/paths.js';
import { bind, choose, type CelWriter } from '../cel/writer.js';
import { equalsString } from '../cel/values.js';
import { SELECTOR, TEMPLATE_LABELS } from '../kubernetes/objects.js';
import type { Findings, CodegenContext } from '../rules/framework/cel-step.js';

// `keepSelectedLabels` in CEL. It reads the selector as it was submitted. If a policy changes the selector too, the
// call condition then finds the label's edit harmless, and the webhook makes it.

/** A selector with more expressions, or with more values in all of them, is left to the webhook. */
const [MAX_EXPRESSIONS, MAX_VALUES] = [20, 200];
/** Each expression is read to count its values, and then for the old label and for the new. */
const SELECTOR_COST = MAX_EXPRESSIONS * 160 + 2 * MAX_VALUES;

/** The scene, with findings that leave out an edit which would take a template label out of the workload's selector. */
export function keepingSelectedLabels(context: CodegenContext): CodegenContext {
  const { cel, found } = context;
  // With no policy, the webhook is called for such an edit, since only it can warn that the label is kept.
  if (!found.indexed) return context;

  const set: Findings['set'] = (target, value) => {
    const { path } = target;
    const edit = found.set(target, value);
    // Only the webhook can merge the needed labels into a whole new map.
    if (pathCovers(path, TEMPLATE_LABELS))
      return choose(`type(${cel.value('object', SELECTOR)})==map`, found.unsure, edit);
    const key = path.at(-1);
    if (
      typeof key !== 'string' ||
      !pathCovers(TEMPLATE_LABELS, path) ||
      path.length > TEMPLATE_LABELS.length + 1
    )
      return edit;

    cel.extraCost += SELECTOR_COST;
    const current = cel.value(context.object, path);
    // A condition cannot see a value of the Namespace. It trusts the policy, unless the label is out of the selector.
    const finding =
      context.namespace === 'trusted'
        ? choose(`${selectorAllows(cel, key, [current])}[0]`, edit, found.unsure)
        : choose(`${selectorAllows(cel, key, [current, value()])}==[true,false]`, found.none, edit);
    return choose(isSelectorTooLarge(cel), found.unsure, finding);
  };
  return { ...context, found: { ...found, set } };
}

function expressions(cel: CelWriter): string {
  return cel.list('object', [...SELECTOR, 'matchExpressions']);
}

function isSelectorTooLarge(cel: CelWriter): string {
  const values = `([0]+l.map(e, size(${cel.list('e', ['values'])}))).sum()`;
  return bind('l', expressions(cel), `size(l)>${MAX_EXPRESSIONS} || ${values}>${MAX_VALUES}`);
}

/** For each of some values of a label, whether it meets all that the selector asks of that label. Null is no label. */
function selectorAllows(cel: CelWriter, key: string, values: readonly string[]): string {
  const wanted = [[key], ['matchLabels', key]].map((path) => cel.value('object', [...SELECTOR, ...path]));
  const meetsLabels = `[${wanted.join()}].all(t, type(t)!=string || t==u)`;
  const isOnKey = `type(e)==map && ${equalsString('e.?key.orValue(dyn(null))', cel.text(key))}`;
  const isOperator = (operators: string): string => `e.?operator.orValue("") in [${operators}]`;
  const hasValue = `type(u)==string && (!(${isOperator('"In","NotIn"')}) || u in ${cel.list('e', ['values'])})`;
  const meetsExpression = `!(${isOnKey}) || (${hasValue})!=(${isOperator('"NotIn","DoesNotExist"')})`;
  const list = values.map((value) => `dyn(${value})`).join();
  return `[${list}].map(u, ${meetsLabels} && ${expressions(cel)}.all(e, ${meetsExpression}))`;
}
