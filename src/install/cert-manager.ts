import { isIP } from 'node:net';
import type { KubernetesObject } from '@kubernetes/client-node';
import { serviceDnsNames } from '../kubernetes/objects.js';
import { manifest, type AppIdentity } from './app.js';
import type { ManifestBody } from './models.js';

/** Returns the name of the Secret in which cert-manager puts the serving certificate. */
export function certManagerSecretName({ name }: AppIdentity): string {
  return `${name}-serving`;
}

/** Returns the annotation that makes cert-manager keep an object's `caBundle` up to date. */
export function caInjectionAnnotation({ name }: AppIdentity, namespace: string): Record<string, string> {
  return { 'cert-manager.io/inject-ca-from': `${namespace}/${name}` };
}

/**
 * Returns the Issuers and Certificates for a private CA and a serving certificate that it signs. With a separate CA,
 * renewing the serving certificate does not change the caBundle.
 */
export function certManagerObjects(app: AppIdentity, namespace: string): KubernetesObject[] {
  const resource = <Kind extends 'Issuer' | 'Certificate'>(
    kind: Kind,
    name: string,
    body: ManifestBody<Kind>,
  ): KubernetesObject => manifest(app, 'cert-manager.io/v1', kind, { name, namespace }, body);
  const [rootName, caName] = [`${app.name}-root`, `${app.name}-ca`];
  const { extraAltNames = [] } = app;
  const ipAddresses = extraAltNames.filter(isIP);
  return [
    resource('Issuer', rootName, { spec: { selfSigned: {} } }),
    resource('Certificate', caName, {
      spec: {
        isCA: true,
        commonName: caName,
        duration: '87600h',
        // With the same key, leaves stay valid under the renewed CA.
        privateKey: { algorithm: 'ECDSA', size: 256, rotationPolicy: 'Never' },
        secretName: caName,
        issuerRef: { name: rootName },
      },
    }),
    resource('Issuer', caName, { spec: { ca: { secretName: caName } } }),
    resource('Certificate', app.name, {
      spec: {
        dnsNames: [...serviceDnsNames(app.name, namespace), ...extraAltNames.filter((name) => !isIP(name))],
        ipAddresses: ipAddresses.length > 0 ? ipAddresses : undefined,
        privateKey: { algorithm: 'ECDSA', size: 256, rotationPolicy: 'Always' },
        secretName: certManagerSecretName(app),
        issuerRef: { name: caName },
      },
    }),
  ];
}
