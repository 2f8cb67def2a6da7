import type { JsonMap } from '../base/json.js';
import { toYaml } from '../yaml/output.js';
import { labelsFor, type App, type AppIdentity } from './app.js';
import { readersValue } from './helm-readers.js';
import { HelmTemplate, literal, onlyIf, RELEASE_NAMESPACE } from './helm-template.js';
import { callersRole, EVERYONE } from './rbac.js';
import { serviceMonitor } from './service-monitor.js';
import {
  HOST_NETWORK,
  OWN_NETWORK,
  PORT_RANGE,
  reservedKeys,
  type PodNetwork,
  type Tunables,
} from './tunables.js';
import { workload, type WorkloadOptions } from './workload.js';

/**
 * The files of a chart, by path. Its templates are the plain install with Helm's expressions put in. The app must be
 * described for `RELEASE_NAMESPACE`.
 */
export function helmChart(app: App, options: WorkloadOptions, version: string): Record<string, string> {
  const template = new HelmTemplate();
  const namespace = RELEASE_NAMESPACE;
  const { readers: defaultReaders = [EVERYONE] } = options;
  const readers = readersValue(defaultReaders);
  const marked = {
    ...options,
    namespace,
    tunables: expressions(template, options.tunables),
    monitorLabels: undefined,
    readers: template.value(readers.subjects),
  };
  const flags = [
    ...app.flags,
    ...(app.callers ? [template.elementIf(readers.areNamed, app.callers.flag)] : []),
  ];
  const monitor = serviceMonitor(app, namespace, template.entries(MONITOR_LABELS));
  // Empty rather than left out, so that it replaces the file of an earlier chart in the same folder.
  const forPods = (text: string): string => (app.hasPods ? text : '');
  const registers = app.registration.length > 0;

  return {
    'Chart.yaml': chartFile(app, version),
    'values.yaml': toYaml({
      ...(app.hasPods && podValues(options)),
      readers: defaultReaders,
      ...(registers && { registration: true }),
    }),
    'templates/checks.yaml': readers.check + forPods(checks(app, options.tunables)),
    'templates/workload.yaml': template.print(workload({ ...app, flags }, marked)),
    ...(app.callers && {
      'templates/callers.yaml': onlyIf(
        registers ? `or ${readers.areNamed} .Values.registration` : readers.areNamed,
        template.print(callersRole(app, marked.readers)),
      ),
    }),
    'templates/registration.yaml': registers
      ? onlyIf('.Values.registration', template.print(app.registration))
      : '',
    'templates/service-monitor.yaml': forPods(
      onlyIf('(.Values.serviceMonitor).enabled', template.print([monitor])),
    ),
  };
}

/** What a chart says of itself. */
export type ChartIdentity = Pick<AppIdentity, 'name' | 'description'> & Pick<App, 'firstMinor'>;

/** The files of a chart with no values, for objects that were made for `RELEASE_NAMESPACE`. */
export function fixedChart(
  chart: ChartIdentity,
  objects: JsonMap[],
  version: string,
): Record<string, string> {
  return {
    'Chart.yaml': chartFile(chart, version),
    'values.yaml': toYaml({}),
    'templates/objects.yaml': new HelmTemplate().print(objects),
  };
}

function chartFile({ name, description, firstMinor }: ChartIdentity, version: string): string {
  return toYaml({
    apiVersion: 'v2',
    name,
    description,
    version,
    appVersion: version,
    kubeVersion: `>=1.${firstMinor}.0-0`,
  });
}

// `helm upgrade --reuse-values` leaves out values that the earlier chart lacked, so expressions allow for that.
const MONITOR_LABELS = '(.Values.serviceMonitor).labels';

function portOf(key: 'port' | 'metricsPort', defaults: Tunables): string {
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

function expressions(template: HelmTemplate, defaults: Tunables): Required<Tunables> {
  const value = (key: string): string => template.value(`.Values.${key}`);
  const byNetwork = (key: keyof PodNetwork): string =>
    template.value(
      `(.Values.hostNetwork | default false | ternary ${literal(HOST_NETWORK[key] ?? false)} ${literal(OWN_NETWORK[key] ?? false)})`,
    );
  return {
    image: value('image'),
    replicas: value('replicas'),
    resources: value('resources'),
    topologySpreadConstraints: value('topologySpreadConstraints'),
    storage: {
      storageSize: value('storageSize'),
      // An empty class would mean none, and not the default one.
      storageClass: template.value('(.Values.storageClass | default nil)'),
      fsGroup: value('fsGroup'),
    },
    imagePullSecrets: value('imagePullSecrets'),
    nodeSelector: value('nodeSelector'),
    tolerations: value('tolerations'),
    affinity: value('affinity'),
    priorityClassName: value('priorityClassName'),
    port: template.value(portOf('port', defaults)),
    metricsPort: template.value(portOf('metricsPort', defaults)),
    podLabels: template.entries('.Values.podLabels'),
    podAnnotations: template.entries('.Values.podAnnotations'),
    network: {
      hostNetwork: byNetwork('hostNetwork'),
      dnsPolicy: byNetwork('dnsPolicy'),
      strategy: byNetwork('strategy'),
    },
  };
}

/** A template that prints nothing, and fails on the values that the flags refuse too. */
function checks(app: App, defaults: Tunables): string {
  const refuse = (condition: string, message: string): string =>
    onlyIf(condition, `{{- fail ${literal(message)} }}\n`);
  const reserve = (name: string, keys: string[], map = `.Values.${name}`): string[] =>
    keys.map((key) =>
      refuse(
        `hasKey (${map} | default dict) ${literal(key)}`,
        `${name} cannot set ${key}, which the install uses`,
      ),
    );
  const [lowest, highest] = PORT_RANGE;
  return [
    ...(['port', 'metricsPort'] as const).map((key) =>
      refuse(
        `or (lt ${portOf(key, defaults)} ${lowest}) (gt ${portOf(key, defaults)} ${highest})`,
        `${key} must be from ${lowest} to ${highest}`,
      ),
    ),
    refuse(
      `eq ${portOf('port', defaults)} ${portOf('metricsPort', defaults)}`,
      'port and metricsPort must differ',
    ),
    ...Object.entries(reservedKeys(app)).flatMap(([name, keys]) => reserve(name, keys)),
    ...reserve('serviceMonitor.labels', Object.keys(labelsFor(app)), MONITOR_LABELS),
  ].join('');
}
