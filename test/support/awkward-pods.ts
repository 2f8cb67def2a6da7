/** A Pod's own `spec.resources` is on by default from Kubernetes 1.34. */
export const hasPodResources = Number((process.env.KUBERNETES_VERSION || '1.34').split('.')[1]) >= 34;

const container = (more = {}) => ({ name: 'app', image: 'app', ...more });
const SMALL = { cpu: '40m', memory: '48Mi' };
export const OWN_PROFILE = { type: 'Localhost', localhostProfile: 'own.json' };

/**
 * Valid Pod templates that a careless rule would make invalid, or whose meaning it would change. Some need a
 * LimitRange.
 */
export const AWKWARD_PODS = {
  plain: { spec: { containers: [container()] } },
  'pod-seccomp': { spec: { securityContext: { seccompProfile: OWN_PROFILE }, containers: [container()] } },
  'container-seccomp': {
    spec: { containers: [container({ securityContext: { seccompProfile: OWN_PROFILE } })] },
  },
  'seccomp-annotation': {
    annotations: { 'seccomp.security.alpha.kubernetes.io/pod': 'localhost/own.json' },
    spec: { containers: [container()] },
  },
  windows: { spec: { os: { name: 'windows' }, containers: [container()] } },
  'host-process': {
    spec: {
      os: { name: 'windows' },
      hostNetwork: true,
      securityContext: { windowsOptions: { hostProcess: true } },
      containers: [container()],
    },
  },
  ...(hasPodResources && {
    'pod-resources': {
      spec: {
        resources: { requests: SMALL, limits: SMALL },
        containers: [container(), container({ name: 'side' })],
      },
    },
  }),
  'low-limit': { spec: { containers: [container({ resources: { limits: SMALL } })] } },
  'range-default': { range: { default: SMALL }, spec: { containers: [container()] } },
  'range-max': { range: { max: SMALL }, spec: { containers: [container()] } },
  'range-min': { range: { min: { cpu: '300m', memory: '300Mi' } }, spec: { containers: [container()] } },
  privileged: { spec: { containers: [container({ securityContext: { privileged: true } })] } },
  'sys-admin': {
    spec: { containers: [container({ securityContext: { capabilities: { add: ['CAP_SYS_ADMIN'] } } })] },
  },
  bidirectional: {
    spec: {
      volumes: [{ name: 'shared', emptyDir: {} }],
      containers: [
        container({
          securityContext: { privileged: true },
          volumeMounts: [{ name: 'shared', mountPath: '/shared', mountPropagation: 'Bidirectional' }],
        }),
      ],
    },
  },
  sidecar: {
    spec: {
      initContainers: [container({ name: 'side', restartPolicy: 'Always' })],
      containers: [container()],
    },
  },
  'own-proxy': {
    spec: {
      tolerations: [{ key: 'batch', operator: 'Equal', value: 'night', effect: 'NoSchedule' }],
      containers: [
        container({ env: [{ name: 'HTTPS_PROXY', value: 'own' }] }),
        container({ name: 'lower', env: [{ name: 'https_proxy', value: 'own' }] }),
      ],
    },
  },
};
