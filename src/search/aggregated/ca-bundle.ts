import { stringAt } from '../../base/paths.js';
import { intactCertificates } from '../../certificates/pem.js';
import type { CaPublisher } from '../../certificates/publisher.js';
import { unlessMissing } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { API_SERVICE } from './names.js';

/** Publishes CAs in the `caBundle` of our APIService. It never creates it, so a deleted one stays deleted. */
export function apiServicePublisher(client: ApiClient): CaPublisher {
  const { group, resource, name } = API_SERVICE;
  const path = `/apis/${group}/v1/${resource}`;
  return {
    description: 'the APIService',
    watched: [{ path, name }],
    async read() {
      const service = await unlessMissing(client.get(`${path}/${name}`));
      const published = Buffer.from(stringAt(service, ['spec', 'caBundle']), 'base64').toString();
      return {
        authorities: intactCertificates(published),
        async replace(bundle) {
          if (!service || bundle === published) return [];
          const value = Buffer.from(bundle).toString('base64');
          await client.patch(`${path}/${name}`, service, [{ op: 'add', path: '/spec/caBundle', value }]);
          return [name];
        },
      };
    },
  };
}
