import { escapePointer } from '../../base/patch.js';
import { BOTH_VERSIONS, recordIn, WITHHELD } from '../../engine/cel-safeguards.js';
import { WRITTEN_LABELS } from '../../engine/controlled-labels.js';
import { bind, celString, choose } from '../../cel/writer.js';
import { ANNOTATIONS } from '../../kubernetes/objects.js';
import {
  hasControllerAmong,
  IS_CREATE,
  NONE_MISSING,
  ownersIn,
  STORED,
} from '../../rules/framework/cel-facts.js';

const [LABEL, ANNOTATION] = ['"/metadata/labels/"', '/metadata/annotations/'];

/** `recordEdits` in CEL: the map of edits that follows these, on an object that may have a controller. */
export function recordEditsAfter(edits: readonly string[]): string {
  const keyOf = 'k.substring(k.lastIndexOf("/")+1).replace("~1","/")';
  const ofAll = (test: string, result: string): string =>
    edits.map((map) => bind('e', map, `e.map(k, ${test}, ${result})`)).join('+');
  const keys = ofAll(`k.startsWith(${LABEL}) || k.startsWith("/${WITHHELD.join()}/")`, keyOf);
  const added = ofAll(`k.startsWith(${LABEL}) && size(e[k])==2`, `${keyOf}+"="+string(e[k][1])`);
  const kept = `${choose(IS_CREATE, recordIn('object'), recordIn(STORED))}.split(",").filter(t, t!="" && !(t.split("=")[0] in y))`;
  // Kubernetes has no `sort` before 1.35.
  const rank = 'l.transformList(j, u, u<t || u==t && j<i ? 1 : 0).sum()';
  const sorted = bind(
    'l',
    `${kept}+${added}`,
    bind('m', `l.transformMapEntry(i, t, {${rank}:t})`, 'l.transformList(i, t, m[i])'),
  );

  const missing = choose(
    'object.?metadata.?annotations.hasValue()',
    `${NONE_MISSING}`,
    `${ANNOTATIONS.length}`,
  );
  const entry = choose('r==""', `[dyn(${NONE_MISSING})]`, `[dyn(${missing}),dyn(r)]`);
  const edit = `{${celString(ANNOTATION + escapePointer(WRITTEN_LABELS))}:${entry}}`;
  const isControlled = hasControllerAmong(`(${BOTH_VERSIONS.map(ownersIn).join('+')})`);
  const changed = bind('r', `${sorted}.join(",")`, choose(`r==${recordIn('object')}`, '{}', edit));
  return bind('y', keys, choose(`size(y)>0 && ${isControlled}`, changed, '{}'));
}
