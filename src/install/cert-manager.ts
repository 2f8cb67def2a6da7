import { APP_NAME, serviceDnsNames } from '../webhook/names.js';
import type { JsonMap } from '../base/json.js';
import { manifest } from './metadata.js';

export const CERT_MANAGER_SECRET = `${APP_NAME}-serving`;

/** A CA of its own under the serving certificate, so that a renewal leaves the caBundle as it is. */
export function certManagerResources(namespace: string): JsonMap[] {
  const resource = (kind: string, name: string, spec: JsonMap): JsonMap =>
    manifest('cert-manager.io/v1', kind, { name, namespace }, { spec });
  const [root, authority] = [`${APP_NAME}-root`, `${APP_NAME}-ca`];
  return [
    resource('Issuer', root, { selfSigned: {} }),
    resource('Certificate', authority, {
      isCA: true,
      commonName: authority,
      duration: '87600h',
      // With the same key, leaves stay valid under the renewed CA.
      privateKey: { algorithm: 'ECDSA', size: 256, rotationPolicy: 'Never' },
      secretName: authority,
      issuerRef: { name: root },
    }),
    resource('Issuer', authority, { ca: { secretName: authority } }),
    resource('Certificate', APP_NAME, {
      dnsNames: serviceDnsNames(namespace),
      privateKey: { algorithm: 'ECDSA', size: 256, rotationPolicy: 'Always' },
      secretName: CERT_MANAGER_SECRET,
      issuerRef: { name: authority },
    }),
  ];
}
