import { randomUUID } from 'node:crypto';
import type { RuleSet } from '../engine/rule-set.js';
import { APP_NAME } from '../kubernetes/install-names.js';
import { toYaml } from '../kubernetes/yaml-output.js';
import type { Tunables } from './deployment.js';
import { registration } from './registration.js';
import { workload, type WorkloadOptions } from './workload.js';

/** The files of a chart, by path. Its templates are the plain install with Helm's expressions put in. */
export function helmChart(
  ruleSet: RuleSet,
  options: WorkloadOptions,
  version: string,
): Record<string, string> {
  const values: Required<Tunables> = {
    imagePullSecrets: [],
    nodeSelector: {},
    tolerations: [],
    affinity: {},
    priorityClassName: '',
    ...options.tunables,
  };
  // No rules file can hold this mark, and YAML quotes any text that starts with it.
  const mark = `@${randomUUID()}`;
  const tunables = Object.fromEntries(
    Object.keys(values).map((key) => [key, `${mark}.${key}`]),
  ) as unknown as Tunables;
  const marked = { ...options, namespace: `${mark}@`, tunables };

  const template = (objects: unknown[]): string =>
    toYaml(...objects)
      .replaceAll('{{', '{{ "{{" }}')
      .replaceAll(`${mark}@`, '{{ .Release.Namespace }}')
      .replace(new RegExp(`"${mark}\\.(\\w+)"`, 'g'), '{{ toJson .Values.$1 }}');

  return {
    'Chart.yaml': toYaml({
      apiVersion: 'v2',
      name: APP_NAME,
      description: 'The kube-usher admission webhook, with its rules built in',
      version,
      appVersion: version,
      kubeVersion: '>=1.30.0-0',
    }),
    'values.yaml': toYaml({ ...options.tunables, ...values, registration: true }),
    'templates/workload.yaml': template(workload(ruleSet, marked)),
    'templates/registration.yaml': `{{- if .Values.registration }}\n${template(registration(ruleSet, marked))}{{- end }}\n`,
  };
}
