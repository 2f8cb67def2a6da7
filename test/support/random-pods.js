import { seededRandom } from './differential/seeded-random.js';

// Pod templates that are near the edge of Pod Security's `restricted` level: one that meets it, with a few changes.

const setAt = (object, path, value) => {
  const keys = path.split('.');
  const parent = keys.slice(0, -1).reduce((each, key) => (each[key] ??= {}), object);
  parent[keys.at(-1)] = structuredClone(value);
};

const PROFILES = [
  undefined,
  { type: 'RuntimeDefault' },
  { type: 'Unconfined' },
  { type: 'Localhost', localhostProfile: 'own' },
];
/** The values of fields that a pod's and a container's security context both have. */
const SHARED = {
  runAsNonRoot: [undefined, true, false],
  runAsUser: [0, 1000],
  runAsGroup: [0],
  seccompProfile: PROFILES,
  appArmorProfile: PROFILES,
  'seLinuxOptions.type': [
    '',
    'container_t',
    'container_init_t',
    'container_kvm_t',
    'container_engine_t',
    'spc_t',
  ],
  'seLinuxOptions.user': ['', 'system_u'],
  'seLinuxOptions.role': ['', 'system_r'],
  'seLinuxOptions.level': ['s0:c1'],
  'windowsOptions.hostProcess': [false, true],
};
const inContext = (fields) =>
  Object.entries(fields).map(([path, values]) => [`securityContext.${path}`, values]);

const SYSCTLS = [
  ...['kernel.shm_rmid_forced', 'kernel.msgmax', 'net.core.somaxconn'],
  ...[
    'ip_local_port_range',
    'ip_local_reserved_ports',
    'ip_unprivileged_port_start',
    'ping_group_range',
    'ip_forward',
  ].map((name) => `net.ipv4.${name}`),
  ...[
    'syncookies',
    'fin_timeout',
    'keepalive_time',
    'keepalive_intvl',
    'keepalive_probes',
    'rmem',
    'wmem',
    'mem',
  ].map((name) => `net.ipv4.tcp_${name}`),
];
const VOLUMES = [
  {},
  { emptyDir: {} },
  { configMap: { name: 'a' } },
  { secret: { secretName: 'a' } },
  { csi: { driver: 'a.example.com' } },
  { downwardAPI: {} },
  { projected: { sources: [] } },
  { persistentVolumeClaim: { claimName: 'a' } },
  { image: { reference: 'a' } },
  {
    ephemeral: {
      volumeClaimTemplate: {
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      },
    },
  },
  { hostPath: { path: '/' } },
  { nfs: { server: 'a', path: '/' } },
  { gitRepo: { repository: 'a' } },
  { iscsi: { targetPortal: 'a:1', iqn: 'iqn.2001-04.com.example:a', lun: 0 } },
];

const POD_CHANGES = [
  ...inContext(SHARED),
  ...['hostNetwork', 'hostPID', 'hostIPC', 'hostUsers'].map((key) => [key, [true, false]]),
  ...Array(3).fill(['securityContext.sysctls', SYSCTLS.map((name) => [{ name, value: '1' }])]),
  ...Array(3).fill([
    'volumes',
    VOLUMES.map((source) => [
      { name: 'kept', emptyDir: {} },
      { name: 'v', ...source },
    ]),
  ]),
];
const HANDLERS = ['httpGet', 'tcpSocket'].flatMap((key) =>
  ['', 'example.com'].map((host) => ({ [key]: { port: 80, host } })),
);
const CONTAINER_CHANGES = [
  ...inContext({
    ...SHARED,
    privileged: [false, true],
    allowPrivilegeEscalation: [undefined, true],
    procMount: ['Default', 'Unmasked'],
    capabilities: [undefined, {}],
    'capabilities.drop': [[], ['all'], ['NET_RAW'], ['NET_RAW', 'ALL']],
    'capabilities.add': [['NET_BIND_SERVICE'], ['CHOWN'], ['NET_BIND_SERVICE', 'SYS_ADMIN']],
  }),
  ['securityContext', [undefined]],
  ['ports', [0, 8080].map((hostPort) => [{ containerPort: 80 }, { containerPort: 8080, hostPort }])],
  ...['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle.postStart', 'lifecycle.preStop'].map(
    (path) => [path, HANDLERS],
  ),
];

/** Returns the nth pod template of a seed. The API server finds a few invalid. */
export function randomTemplate(seed, nth) {
  const random = seededRandom(seed, nth);
  const isWindows = random.chance(0.08);
  const container = (name, more) => ({
    name,
    image: 'app',
    ...(!isWindows && {
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    }),
    ...more,
  });
  const spec = {
    os: isWindows ? { name: 'windows' } : random.maybe(0.2, { name: 'linux' }),
    containers: random.times(1, 2, (index) => container(`c${index}`)),
    initContainers: random.times(0, 1, () =>
      container('init', { restartPolicy: random.maybe(0.7, 'Always') }),
    ),
  };
  const containers = [...spec.containers, ...spec.initContainers];
  // These two may be on the pod, or on each of its containers.
  for (const [key, value] of Object.entries({
    runAsNonRoot: true,
    seccompProfile: isWindows ? undefined : PROFILES[1],
  }))
    for (const target of random.chance(0.5) ? [spec] : containers)
      setAt(target, `securityContext.${key}`, value);
  for (const [target, changes] of random.times(1, 2, () =>
    random.chance(0.4) ? [spec, POD_CHANGES] : [random.pick(containers), CONTAINER_CHANGES],
  )) {
    const [path, values] = random.pick(changes);
    setAt(target, path, random.pick(values));
  }
  // Make valid what needs another field to be so.
  if (containers.some(({ securityContext }) => securityContext?.procMount)) spec.hostUsers = false;
  for (const { securityContext } of containers)
    if (securityContext?.privileged) delete securityContext.allowPrivilegeEscalation;
  return { metadata: { labels: { app: 'shop' } }, spec };
}
