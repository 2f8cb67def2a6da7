import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { formatPath, parsePath, pathCovers, splitPathAndValue, type Path } from '../../base/paths.js';
import { quote, didYouMean } from '../../base/text.js';
import type { Rule } from '../../engine/rule.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { whyNamespaceExcluded } from '../../engine/scope.js';
import { resourceName, type Resource } from '../../kubernetes/objects.js';
import { fieldTexts, isListCopy, labelFor, type LabelCopy } from '../../rules/framework/label-copy.js';

/** A `PATH=VALUE` search term. An empty value matches an unset field. */
export interface Term {
  field: Path;
  value: string;
}

/** A term whose field is copied to a label, with the rule that writes that label. */
export interface LabelledTerm extends Term {
  rule: Rule;
  copy: LabelCopy;
  /** The term as a label selector requirement. `unlabelledSelector` selects the objects that lack the label. */
  selector: string;
  unlabelledSelector: string;
}

/** A label selector that narrows the list on the server, and a predicate that checks the real fields of the results. */
export interface FieldQuery {
  selector: string;
  labelled: LabelledTerm[];
  /** Terms whose fields have no label. They are checked only on the objects that the selector finds. */
  residualTerms: Term[];
  matches: (object: JsonMap) => boolean;
}

/** Parses `PATH=VALUE`, or throws an `InputError`. */
export function parseTerm(text: string): Term {
  const [path, value] = splitPathAndValue(text) ?? [];
  if (path === undefined || value === undefined)
    throw new InputError(`${quote(text)} is not PATH=VALUE, such as spec.clusterName=prod`);
  if (path.endsWith('!')) throw new InputError(`${quote(text)}: find tests only for equality`);
  return { field: parsePath(path), value };
}

/**
 * Builds a query from the terms and the enforced rules that label the resource. Rules that apply in `namespace` are
 * preferred. Throws if no term's field is copied to a label.
 */
export function fieldQuery(
  ruleSet: RuleSet,
  resource: Resource,
  terms: readonly Term[],
  namespace = '',
): FieldQuery {
  const rules = (ruleSet.targetFor(resource)?.rules ?? []).filter(({ mode }) => mode === 'enforce');
  const scopeRank = (rule: Rule): number => Number(whyNamespaceExcluded(namespace, rule) !== undefined);
  const copies = rules
    .sort((left, right) => scopeRank(left) - scopeRank(right))
    .flatMap((rule) =>
      (rule.labels ?? []).filter((copy) => !copy.isFromNamespace).map((copy) => ({ rule, copy })),
    );
  const labelled: LabelledTerm[] = [];
  const residualTerms: Term[] = [];

  for (const term of terms) {
    const found =
      copies.find(({ copy }) => formatPath(copy.field) === formatPath(term.field)) ??
      copies.find(({ copy }) => labelsEveryElement(copy, term));
    if (found) labelled.push({ ...term, ...found, ...selectorsFor(found.copy, term) });
    else residualTerms.push(term);
  }
  if (labelled.length === 0) {
    const paths = residualTerms.map(({ field }) => formatPath(field));
    const hint =
      didYouMean(
        paths[0] ?? '',
        copies.map(({ copy }) => formatPath(copy.field)),
      ) || '; add a copyToLabels rule for it';
    throw new InputError(`no rule labels ${paths.join(' or ')} of ${resourceName(resource)}${hint}`);
  }

  const matchesTerm = (object: JsonMap, { field, value }: Term, fallback?: string): boolean => {
    const texts = fieldTexts(object, { field, fallback });
    return value === '' ? texts.length === 0 : texts.includes(value);
  };
  return {
    selector: labelled.map(({ selector }) => selector).join(','),
    labelled,
    residualTerms,
    matches: (object) =>
      labelled.every((term) => matchesTerm(object, term, term.copy.fallback)) &&
      residualTerms.every((term) => matchesTerm(object, term)),
  };
}

/**
 * Checks whether a wildcard copy can narrow a term. The labels of `a[*].b` narrow a search for `a[name=x].b` or
 * `a[0].b`, and the term's own path is then checked on the results.
 */
function labelsEveryElement({ field, fallback }: LabelCopy, term: Term): boolean {
  return (
    term.value !== '' &&
    fallback === undefined &&
    field.length === term.field.length &&
    pathCovers(field, term.field)
  );
}

function selectorsFor(
  copy: LabelCopy,
  { field, value }: Term,
): { selector: string; unlabelledSelector: string } {
  if (value === '') {
    const reason = whyUnsetNotSelectable(copy);
    if (reason !== undefined) throw new InputError(`${formatPath(field)} needs a value: ${reason}`);
    return { selector: `!${copy.label}`, unlabelledSelector: `!${copy.label}` };
  }
  const label = labelFor(copy, value);
  if (!label)
    throw new InputError(
      `${quote(value)} cannot be a label value, and ${formatPath(field)} is copied with encoding raw`,
    );
  return { selector: label.join('='), unlabelledSelector: `!${label[0]}` };
}

function whyUnsetNotSelectable(copy: LabelCopy): string | undefined {
  if (isListCopy(copy)) return 'no label marks an empty list';
  if (copy.fallback !== undefined) return `when unset it is labelled as ${quote(copy.fallback)}`;
  return copy.keepWhenUnset ? 'its label is kept when it is unset' : undefined;
}
