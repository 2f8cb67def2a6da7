import { isIP } from 'node:net';
import type { JsonMap } from '../base/json.js';
import { serviceDnsNames } from '../kubernetes/objects.js';
import { manifest, type AppIdentity } from './app.js';

/** The Secret in which cert-manager puts the serving certificate. */
export function certManagerSecretName({ name }: AppIdentity): string {
  return `${name}-serving`;
}

/** Has cert-manager keep the `caBundle` of the annotated object current. */
export function caInjectionAnnotation({ name }: AppIdentity, namespace: string): JsonMap {
  return { 'cert-manager.io/inject-ca-from': `${namespace}/${name}` };
}

/** A CA of its own under the serving certificate, so that a renewal leaves the caBundle as it is. */
export function certManagerObjects(app: AppIdentity, namespace: string): JsonMap[] {
  const resource = (kind: string, name: string, spec: JsonMap): JsonMap =>
    manifest(app, 'cert-manager.io/v1', kind, { name, namespace }, { spec });
  const [rootName, caName] = [`${app.name}-root`, `${app.name}-ca`];
  const { extraAltNames = [] } = app;
  const ipAddresses = extraAltNames.filter(isIP);
  return [
    resource('Issuer', rootName, { selfSigned: {} }),
    resource('Certificate', caName, {
      isCA: true,
      commonName: caName,
      duration: '87600h',
      // With the same key, leaves stay valid under the renewed CA.
      privateKey: { algorithm: 'ECDSA', size: 256, rotationPolicy: 'Never' },
      secretName: caName,
      issuerRef: { name: rootName },
    }),
    resource('Issuer', caName, { ca: { secretName: caName } }),
    resource('Certificate', app.name, {
      dnsNames: [...serviceDnsNames(app.name, namespace), ...extraAltNames.filter((name) => !isIP(name))],
      ...(ipAddresses.length > 0 && { ipAddresses }),
      privateKey: { algorithm: 'ECDSA', size: 256, rotationPolicy: 'Always' },
      secretName: certManagerSecretName(app),
      issuerRef: { name: caName },
    }),
  ];
}
