import { fieldsDiffer, OBJECT, OLD_OBJECT } from '../cel/changes.js';
import { sizeOf } from '../cel/cost.js';
import { FALSE, named, variable, type Expr } from '../cel/expression.js';
import { Field } from '../cel/field.js';
import { View } from '../cel/view.js';
import type { Rule } from '../engine/rule.js';
import { builtInResourceOf } from '../kubernetes/built-in-resources.js';
import { objectTypeOf } from '../kubernetes/built-in-types.js';
import { STRING_TYPE, type FieldType } from '../kubernetes/field-type.js';
import type { Resource } from '../kubernetes/objects.js';
import { EPHEMERAL_CONTAINERS } from '../kubernetes/pods.js';
import { REQUEST, type CelContext } from '../rules/framework/cel-context.js';
import { NAMESPACES } from '../rules/framework/namespace.js';

/** Returns what the CEL in a call condition can read. `rules` are all those for which the API server evaluates it. */
export function contextFor(kind: Resource, rules: readonly Rule[], limit: number): CelContext {
  const type = objectTypeOf(kind);
  const isCreate = rules.some(({ trigger }) => trigger.create) ? OLD_OBJECT.is('==', null) : FALSE;
  const sent = new View(Field.of(OBJECT, type), limit);
  const stored = new View(
    Field.of(OLD_OBJECT, isCreate === FALSE ? type : { ...type, presence: 'nullable' }),
    limit,
  );
  // Of an update of ephemeral containers the API server keeps only those, but it drops the rest after mutation.
  const object = rules.some(({ subresource }) => subresource)
    ? stored.within(EPHEMERAL_CONTAINERS, sent.field(EPHEMERAL_CONTAINERS))
    : sent;
  const presence = builtInResourceOf(kind)?.namespaced ? 'always' : 'optional';
  const requestType: FieldType = {
    type: 'map',
    presence: 'always',
    child: () => ({ ...STRING_TYPE, presence }),
  };
  const namespaceName = Field.of(REQUEST, requestType).at('namespace');
  const views = { object, submitted: object, stored, isStored: isCreate.not };
  return deriveContext(
    { ...views, kind, type, limit, isCreate, isPolicy: false, namespaceName, share: (_name, value) => value },
    {},
  );
}

/** Returns a context with some other members, and a `changes` that compares its two views. */
export function deriveContext(cel: Omit<CelContext, 'changes'>, members: Partial<CelContext>): CelContext {
  const result = { ...cel, ...members };
  const { object, stored, isPolicy } = result;
  // In doubt a policy makes no edit, and a condition calls.
  return {
    ...result,
    changes: (path) => fieldsDiffer(object.field(path), stored.field(path), isPolicy ? 'same' : 'differ'),
  };
}

/** The Namespace of the request, which a policy can read. It is null for a cluster-scoped object. */
export function namespaceView(limit: number): View {
  return new View(
    Field.of(named('namespaceObject'), { ...objectTypeOf(NAMESPACES), presence: 'nullable' }),
    limit,
  );
}

/** The values that some code shares under local names. */
export class Locals {
  readonly #byValue = new Map<string, [local: Expr, value: Expr]>();

  /** Returns the variable for a value. */
  share(name: string, value: Expr): Expr {
    if (value.args.length === 0) return value;
    const entry = this.#byValue.get(value.fingerprint()) ?? [
      variable(name, value.type, sizeOf(value)),
      value,
    ];
    this.#byValue.set(value.fingerprint(), entry);
    return entry[0];
  }

  /** Returns code with the definitions of the variables that it uses around it. */
  define(code: Expr): Expr {
    return [...this.#byValue.values()].reduceRight((body, [local, value]) => body.where(local, value), code);
  }
}
