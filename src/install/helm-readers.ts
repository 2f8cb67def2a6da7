import type { RbacV1Subject } from '@kubernetes/client-node';
import { helmLiteral, helmIf } from './helm-template.js';
import { ALL_AUTHENTICATED } from './rbac.js';

/** Helm code for the `readers` value, which lists the RBAC subjects that may read an app's ConfigMap or call it. */
export interface ReadersValue {
  /** An expression for the subjects. */
  subjects: string;
  /** A condition that is true unless the readers are exactly `system:authenticated`. */
  areNamed: string;
  /** A template that prints nothing, and fails unless the value is a list of subjects. */
  check: string;
}

/**
 * Builds the Helm code for `readers`. `defaults` apply if the value is absent, as after `helm upgrade --reuse-values`.
 * An empty list means nobody.
 */
export function readersValue(defaults: RbacV1Subject[]): ReadersValue {
  const listOf = (subjects: RbacV1Subject[]): string =>
    `(fromJsonArray ${helmLiteral(JSON.stringify(subjects))})`;
  const subjects = `(kindIs "invalid" .Values.readers | ternary ${listOf(defaults)} .Values.readers)`;
  const failAction = `{{- fail "readers must be a list of RBAC subjects, such as [{kind: Group, name: sre}]" }}\n`;
  return {
    subjects,
    areNamed: `(ne (toJson ${subjects}) (toJson ${listOf([ALL_AUTHENTICATED])}))`,
    check: [
      helmIf(`not (kindIs "slice" ${subjects})`, failAction),
      `{{- range ${subjects} }}\n${helmIf('not (and (kindIs "map" .) .kind .name)', failAction)}{{- end }}\n`,
    ].join(''),
  };
}
