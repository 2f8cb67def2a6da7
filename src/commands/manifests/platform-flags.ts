import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError } from '../../base/errors.js';
import { labelsFor, type AppIdentity } from '../../install/app.js';
import {
  defaultTunables,
  HOST_NETWORK,
  POD_NETWORK,
  PORT_RANGE,
  reservedKeys,
} from '../../install/tunables.js';
import type { WorkloadOptions } from '../../install/workload.js';
import { isLabelKey, isLabelValue, LABEL_VALUE_HINT } from '../../kubernetes/labels.js';
import { numberParser } from '../flags/common.js';

type Entries = Record<string, string>;

/** The flags of `manifests` that adapt the pods to a cluster: network, ports, pod metadata and monitoring. */
export interface PlatformFlags {
  hostNetwork?: boolean;
  port: number;
  metricsPort: number;
  podLabel?: Entries;
  podAnnotation?: Entries;
  serviceMonitor?: boolean;
  serviceMonitorLabel?: Entries;
}

/** Adds the flags of `PlatformFlags`, with the defaults of `app`. */
export function withPlatformFlags(command: Command, app: AppIdentity): Command {
  const parsePort = numberParser(...PORT_RANGE);
  const options = [
    new Option('--host-network', "use the nodes' network, where the API server cannot reach pods"),
    new Option('--port <port>', `the pods' port for the ${app.port.name}`)
      .argParser(parsePort)
      .default(app.port.number),
    new Option('--metrics-port <port>', "the pods' port for probes and metrics")
      .argParser(parsePort)
      .default(app.metricsPort),
    new Option('--pod-label <key=value>', 'a label for the pods; repeatable').argParser(
      keyValueParser('label', reservedKeys(app).podLabels),
    ),
    new Option('--pod-annotation <key=value>', 'an annotation for the pods; repeatable').argParser(
      keyValueParser('annotation', reservedKeys(app).podAnnotations),
    ),
    new Option('--service-monitor', 'add a ServiceMonitor for the Prometheus Operator'),
    new Option('--service-monitor-label <key=value>', 'add one, with this label; repeatable')
      .argParser(keyValueParser('label', Object.keys(labelsFor(app))))
      .implies({ serviceMonitor: true }),
  ];
  command.optionsGroup('Platform options:');
  for (const option of options) command.addOption(option.conflicts('url'));
  return command;
}

function keyValueParser(
  kind: 'label' | 'annotation',
  reserved: readonly string[],
): (text: string, earlier?: Entries) => Entries {
  return (text, earlier) => {
    const [, key = '', value = ''] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
    if (!isLabelKey(key))
      throw new InvalidArgumentError('Write it as KEY=VALUE, with a key such as example.com/team.');
    if (reserved.includes(key))
      throw new InvalidArgumentError(`The install uses ${key}. Choose another key.`);
    if (kind === 'label' && !isLabelValue(value))
      throw new InvalidArgumentError(`A label's value is ${LABEL_VALUE_HINT}.`);
    return { ...earlier, [key]: value };
  };
}

/** Converts the platform flags to workload options. Throws if the two ports are the same. */
export function platformOptionsFromFlags(
  app: AppIdentity,
  flags: PlatformFlags,
  image: string,
): Pick<WorkloadOptions, 'tunables' | 'monitorLabels'> {
  const { port, metricsPort, podLabel = {}, podAnnotation = {}, serviceMonitorLabel = {} } = flags;
  if (port === metricsPort) throw new InputError('--port and --metrics-port must differ');
  return {
    tunables: {
      ...defaultTunables(app, image),
      port,
      metricsPort,
      podLabels: podLabel,
      podAnnotations: podAnnotation,
      network: flags.hostNetwork ? HOST_NETWORK : POD_NETWORK,
    },
    monitorLabels: flags.serviceMonitor ? serviceMonitorLabel : undefined,
  };
}
