import type { Example } from './examples.js';

const ON_LINUX = { field: '$pod.spec.os.name', operator: 'NotIn', values: ['windows'] };
const SECCOMP_ANNOTATION = '$pod.metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]';
/** `$container` would also hold `kubectl debug --image=busybox` to a tag. */
const IMAGE = '$pod.spec.containers[*].image';

/** The starter rules for a kind that runs containers. Those that need the team's own values are commented out. */
export const WORKLOAD_EXAMPLES: readonly Example[] = [
  {
    nameSuffix: 'owner',
    type: 'require',
    settings: {
      message: 'Say which team to call about it.',
      fields: [{ field: '$pod.metadata.labels.owner', operator: 'Matches', values: ['?*'] }],
    },
    commentLines: ['Every pod names its owner in a label.'],
    isActive: true,
  },
  {
    nameSuffix: 'versioned-images',
    type: 'require',
    settings: {
      message: 'Give the image a version or a digest.',
      fields: [
        { field: IMAGE, operator: 'Matches', values: ['*:*'] },
        { field: IMAGE, operator: 'NotMatches', values: ['*:latest'] },
      ],
    },
    commentLines: ['With a version you can tell what runs, and roll it back.'],
    isActive: true,
  },
  {
    nameSuffix: 'no-node-access',
    type: 'require',
    settings: {
      fields: [
        ...['$container.securityContext.privileged', '$pod.spec.hostNetwork', '$pod.spec.hostPID'].map(
          (field) => ({
            field,
            operator: 'NotIn',
            values: [true],
          }),
        ),
        { field: '$pod.spec.volumes[*].hostPath', operator: 'DoesNotExist' },
      ],
    },
    commentLines: [
      'No pod gets at its node. For an agent that must, add exclude: [{ namespaces: [monitoring] }].',
      'The preset pod-security goes further.',
    ],
    isActive: true,
  },
  {
    nameSuffix: 'seccomp',
    type: 'setFields',
    settings: {
      fields: [
        {
          field: '$pod.spec.securityContext.seccompProfile.type',
          value: 'RuntimeDefault',
          when: [ON_LINUX, { field: SECCOMP_ANNOTATION, operator: 'DoesNotExist' }],
        },
      ],
    },
    commentLines: ["A Linux pod that chooses no seccomp profile gets its container runtime's."],
    isActive: true,
  },
  {
    nameSuffix: 'mirror',
    type: 'rewriteImages',
    settings: { prefixes: [{ from: 'docker.io', to: 'registry.example.com/hub' }] },
    commentLines: ['Images from Docker Hub are pulled through your mirror. Put in its address.'],
  },
  {
    nameSuffix: 'registries',
    type: 'require',
    settings: {
      fields: [{ field: '$container.image', operator: 'Matches', values: ['registry.example.com/*'] }],
    },
    commentLines: ['Images come only from your registries. This sees them as the mirror rule left them.'],
  },
];
