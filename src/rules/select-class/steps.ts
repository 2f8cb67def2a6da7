import { isEveryOrFilter, type Path } from '../../base/paths.js';
import { allOf, anyOf, choose } from '../../cel/writer.js';
import { Search } from '../../cel/search.js';
import { isScalar, isNullOrEmpty } from '../../cel/values.js';
import type { GroupKind } from '../../kubernetes/objects.js';
import { IS_CREATE, STORED } from '../framework/cel-facts.js';
import type { CodegenContext } from '../framework/cel-step.js';
import { picksClasses, referencePaths, type ClaimConfig } from './claim-config.js';

/** The most keys or elements of one value that are looked at. */
const MAX_CHILDREN = 20;
const CHILD_COST = 20;

/** `place` and `carryOver` in CEL: it holds unless the claim is certainly left as it is. */
export function mayPlace(claim: ClaimConfig, kind: GroupKind, context: CodegenContext): string {
  const { cel, object } = context;
  const isChosen = anyOf(referencePaths(claim, kind).map((path) => choosesAt(claim, path, context)));
  const hasSelector = claim.selector ? isSet(context, claim.selector, 'selector') : 'false';
  const isPlaced = anyOf([
    ...claim.skipIfSetPaths.map((path) => isSet(context, path)),
    picksClasses(claim) ? 'false' : hasSelector,
  ]);
  const pairAt = (path: Path): [string, string] => [cel.value(object, path), cel.value(STORED, path)];
  const changes = (path: Path): string => `[${pairAt(path).join(']!=[')}]`;
  const selectorChanges = claim.selector ? changes(claim.selector) : 'false';
  // Without `restrict`, a new selector is the user's own business, and the old reference is not put back.
  const mayDrop = anyOf([
    changes(claim.ref),
    allOf([selectorChanges, claim.restrict ? 'true' : `!${hasSelector}`]),
  ]);
  return `!${isChosen} && ${choose(IS_CREATE, `!${isPlaced}`, mayDrop)}`;
}

/** Whether a claim asks for anything that `restrict` must look up. */
export function mayAsk(claim: ClaimConfig, kind: GroupKind, { cel, object }: CodegenContext): string {
  const paths = [...referencePaths(claim, kind), ...(claim.selector ? [claim.selector] : [])];
  return anyOf(paths.map((path) => `!(${isNullOrEmpty(cel.value(object, path))})`));
}

/** `chosenAt` for one path. */
function choosesAt(claim: ClaimConfig, path: Path, context: CodegenContext): string {
  if (claim.refFormat === 'name') return `(type(${context.cel.value(context.object, path)})==string)`;
  return isSet(context, picksClasses(claim) ? [...path, 'name'] : path);
}

/** Holds only if a value is not blank: it is a set scalar, or has one within two levels. */
function isSet({ cel, object }: CodegenContext, path: Path, form?: 'selector'): string {
  const isSetScalar = (value: string): string => `${isScalar(value)} && ${value}!=""`;
  const within = (value: string, child: string, test: string): string => {
    const children = `(type(${value})==map ? ${value}.map(k, ${value}[k]) : ${value})`;
    return `${value}!=null && !${isScalar(value)} && size(${value})<=${MAX_CHILDREN} && ${children}.exists(${child}, ${test})`;
  };
  cel.extraCost += MAX_CHILDREN ** 2 * CHILD_COST * 2;
  // A selector is empty only if it has no requirement, even one whose value is "".
  const deepest = form ? 'true' : isSetScalar('c');
  const test = `${isSetScalar('v')} || ${within('v', 'b', `${isSetScalar('b')} || ${within('b', 'c', deepest)}`)}`;
  if (!path.some(isEveryOrFilter)) return `[${cel.value(object, path)}].exists(v, ${test})`;
  const search = new Search(cel, []);
  const isFound = search.some([object, path], (value) => `[${value}].exists(v, ${isSetScalar('v')})`);
  return allOf([`!(${search.isTooLong()})`, isFound]);
}
