// Small valid objects of each kind of workload, around a pod spec.

export const container = (name, more) => ({ name, image: 'registry.example.com/app:1', ...more });

const selecting = (template) => ({
  selector: { matchLabels: { app: template.metadata.labels.app } },
  template,
});
const once = (template) => ({
  template: { ...template, spec: { restartPolicy: 'Never', ...template.spec } },
});

/** Each kind's API version, and its `spec` around a pod template. */
const KINDS = {
  Pod: ['v1', ({ spec }) => spec],
  Deployment: ['apps/v1', selecting],
  StatefulSet: ['apps/v1', (template) => ({ serviceName: 'db', ...selecting(template) })],
  DaemonSet: ['apps/v1', selecting],
  Job: ['batch/v1', once],
  CronJob: ['batch/v1', (template) => ({ schedule: '0 0 1 1 *', jobTemplate: { spec: once(template) } })],
  ReplicaSet: ['apps/v1', selecting],
  ReplicationController: ['v1', (template) => ({ template })],
};

/** The kinds that `workloads` stands for. */
export const WORKLOAD_KINDS = Object.keys(KINDS).slice(0, 6);

export function workload(kind, podSpec = {}, metadata = {}) {
  const [apiVersion, specOf] = KINDS[kind];
  const { name = 'shop' } = metadata;
  const template = {
    metadata: { labels: { app: name } },
    spec: { containers: [container('web')], ...podSpec },
  };
  return { apiVersion, kind, metadata: { name, ...metadata }, spec: specOf(template) };
}

export const podSpecOf = ({ spec }) => (spec.jobTemplate?.spec ?? spec).template?.spec ?? spec;

/** The URL of an object's collection. */
export const collectionOf = ({ apiVersion, kind, metadata: { namespace = 'default' } }) =>
  `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}/namespaces/${namespace}/${kind.toLowerCase()}s`;
export const urlOf = (object) => `${collectionOf(object)}/${object.metadata.name}`;

export const CONTROLLED = {
  ownerReferences: [
    { apiVersion: 'example.com/v1', kind: 'Operator', name: 'o', uid: 'uid-o', controller: true },
  ],
};
