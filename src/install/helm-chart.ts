import type { KubernetesObject } from '@kubernetes/client-node';
import { toYaml } from '../yaml/output.js';
import { labelsFor, type App, type AppIdentity } from './app.js';
import { readersValue } from './helm-readers.js';
import { HelmTemplate, helmLiteral, helmIf, RELEASE_NAMESPACE } from './helm-template.js';
import { callersRole, ALL_AUTHENTICATED } from './rbac.js';
import { serviceMonitor } from './service-monitor.js';
import {
  HOST_NETWORK,
  POD_NETWORK,
  PORT_RANGE,
  reservedKeys,
  type NetworkSettings,
  type Tunables,
} from './tunables.js';
import { workloadObjects, type WorkloadOptions } from './workload.js';

/**
 * Returns a Helm chart's files, by path. The templates are the plain manifests with Helm expressions substituted in.
 * `app` must have been built with `RELEASE_NAMESPACE` as its namespace.
 */
export function helmChart(app: App, options: WorkloadOptions, version: string): Record<string, string> {
  const template = new HelmTemplate();
  const namespace = RELEASE_NAMESPACE;
  const { readers: defaultReaders = [ALL_AUTHENTICATED] } = options;
  const readers = readersValue(defaultReaders);
  const templatedOptions = {
    ...options,
    namespace,
    tunables: tunablesAsExpressions(template, options.tunables),
    monitorLabels: undefined,
    readers: template.value(readers.subjects),
  };
  const flags = [
    ...app.flags,
    ...(app.callers ? [template.elementIf(readers.areNamed, app.callers.flag)] : []),
  ];
  const monitor = serviceMonitor(app, namespace, template.entries(MONITOR_LABELS));
  // An unneeded template is written empty, so that it overwrites the file of an earlier chart in the same folder.
  const forPods = (text: string): string => (app.hasPods ? text : '');
  const hasRegistration = app.registration.length > 0;

  return {
    'Chart.yaml': chartFile(app, version),
    'values.yaml': toYaml({
      ...(app.hasPods && podValues(options)),
      readers: defaultReaders,
      ...(hasRegistration && { registration: true }),
    }),
    'templates/checks.yaml': readers.check + forPods(valueChecksTemplate(app, options.tunables)),
    // Helm never upgrades what is in `crds/`.
    ...(app.definitions && { 'templates/crd.yaml': template.render(app.definitions) }),
    'templates/workload.yaml': template.render(workloadObjects({ ...app, flags }, templatedOptions)),
    ...(app.callers && {
      'templates/callers.yaml': helmIf(
        hasRegistration ? `or ${readers.areNamed} .Values.registration` : readers.areNamed,
        template.render(callersRole(app, templatedOptions.readers)),
      ),
    }),
    'templates/registration.yaml': hasRegistration
      ? helmIf('.Values.registration', template.render(app.registration))
      : '',
    'templates/service-monitor.yaml': forPods(
      helmIf('(.Values.serviceMonitor).enabled', template.render([monitor])),
    ),
  };
}

/** The fields that go into Chart.yaml. */
export type ChartIdentity = Pick<AppIdentity, 'name' | 'description'> & Pick<App, 'minKubeMinor'>;

/** Returns the files of a chart that has no values. `objects` must have been built for `RELEASE_NAMESPACE`. */
export function staticChart(
  chart: ChartIdentity,
  objects: KubernetesObject[],
  version: string,
): Record<string, string> {
  return {
    'Chart.yaml': chartFile(chart, version),
    'values.yaml': toYaml({}),
    'templates/objects.yaml': new HelmTemplate().render(objects),
  };
}

function chartFile({ name, description, minKubeMinor }: ChartIdentity, version: string): string {
  return toYaml({
    apiVersion: 'v2',
    name,
    description,
    version,
    appVersion: version,
    kubeVersion: `>=1.${minKubeMinor}.0-0`,
  });
}

// `helm upgrade --reuse-values` leaves out values that the earlier chart lacked, so expressions allow for that.
const MONITOR_LABELS = '(.Values.serviceMonitor).labels';

function portExpression(key: 'port' | 'metricsPort', defaults: Tunables): string {
  return `(.Values.${key} | default ${defaults[key]} | int)`;
}

function podValues({ tunables: { network, storage, ...tunables }, monitorLabels }: WorkloadOptions): object {
  return {
    ...tunables,
    ...storage,
    hostNetwork: network.hostNetwork ?? false,
    imagePullSecrets: [],
    nodeSelector: {},
    tolerations: [],
    affinity: {},
    priorityClassName: '',
    serviceMonitor: { enabled: monitorLabels !== undefined, labels: monitorLabels ?? {} },
  };
}

function tunablesAsExpressions(template: HelmTemplate, defaults: Tunables): Required<Tunables> {
  const value = (key: string): never => template.value(`.Values.${key}`);
  const byNetwork = (key: keyof NetworkSettings): never =>
    template.value(
      `(.Values.hostNetwork | default false | ternary ${helmLiteral(HOST_NETWORK[key] ?? false)} ${helmLiteral(POD_NETWORK[key] ?? false)})`,
    );
  return {
    image: value('image'),
    replicas: value('replicas'),
    resources: value('resources'),
    topologySpreadConstraints: value('topologySpreadConstraints'),
    storage: {
      storageSize: value('storageSize'),
      // An empty storageClassName would mean no class, instead of the cluster's default.
      storageClass: template.value('(.Values.storageClass | default nil)'),
      fsGroup: value('fsGroup'),
    },
    imagePullSecrets: value('imagePullSecrets'),
    nodeSelector: value('nodeSelector'),
    tolerations: value('tolerations'),
    affinity: value('affinity'),
    priorityClassName: value('priorityClassName'),
    port: template.value(portExpression('port', defaults)),
    metricsPort: template.value(portExpression('metricsPort', defaults)),
    podLabels: template.entries('.Values.podLabels'),
    podAnnotations: template.entries('.Values.podAnnotations'),
    network: {
      hostNetwork: byNetwork('hostNetwork'),
      dnsPolicy: byNetwork('dnsPolicy'),
      strategy: byNetwork('strategy'),
    },
  };
}

/** Returns a template that prints nothing, but fails on the values that the command-line flags reject too. */
function valueChecksTemplate(app: App, defaults: Tunables): string {
  const failIf = (condition: string, message: string): string =>
    helmIf(condition, `{{- fail ${helmLiteral(message)} }}\n`);
  const failIfKeysSet = (name: string, keys: string[], map = `.Values.${name}`): string[] =>
    keys.map((key) =>
      failIf(
        `hasKey (${map} | default dict) ${helmLiteral(key)}`,
        `${name} cannot set ${key}, which the install uses`,
      ),
    );
  const [lowest, highest] = PORT_RANGE;
  return [
    ...(['port', 'metricsPort'] as const).map((key) =>
      failIf(
        `or (lt ${portExpression(key, defaults)} ${lowest}) (gt ${portExpression(key, defaults)} ${highest})`,
        `${key} must be from ${lowest} to ${highest}`,
      ),
    ),
    failIf(
      `eq ${portExpression('port', defaults)} ${portExpression('metricsPort', defaults)}`,
      'port and metricsPort must differ',
    ),
    ...Object.entries(reservedKeys(app)).flatMap(([name, keys]) => failIfKeysSet(name, keys)),
    ...failIfKeysSet('serviceMonitor.labels', Object.keys(labelsFor(app)), MONITOR_LABELS),
  ].join('');
}
