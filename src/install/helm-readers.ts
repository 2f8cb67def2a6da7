import type { RbacV1Subject } from '@kubernetes/client-node';
import { helmLiteral, helmIf } from './helm-template.js';
import { ALL_AUTHENTICATED } from './rbac.js';

/** Helm code for the value `readers`, which lists the RBAC subjects who may read an app's ConfigMap or ask it. */
export interface ReadersValue {
  /** An expression for the subjects. */
  subjects: string;
  /** A condition that holds unless the readers are anyone who has logged in. */
  areNamed: string;
  /** A template that prints nothing, and fails unless the value is a list of subjects. */
  check: string;
}

/** `defaults` stand in for a value that is absent, as after `helm upgrade --reuse-values`. An empty list is nobody. */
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
