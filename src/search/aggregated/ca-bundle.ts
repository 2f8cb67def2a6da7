import { readableCertificates } from '../../certificates/pem.js';
import type { CaPublisher } from '../../certificates/publisher.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import type { ApiService } from '../../kubernetes/wire.js';
import { API_SERVICE } from './names.js';

/** Publishes CAs in the `caBundle` of the index's APIService. A deleted APIService is never recreated. */
export function apiServicePublisher(client: ApiClient): CaPublisher {
  const { group, resource, name } = API_SERVICE;
  const path = `/apis/${group}/v1/${resource}`;
  return {
    description: 'the APIService',
    watchedObjects: [{ path, name }],
    async read() {
      const service = await ignoreNotFound(client.get<ApiService>(`${path}/${name}`));
      const published = Buffer.from(service?.spec?.caBundle ?? '', 'base64').toString();
      return {
        cas: readableCertificates(published),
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
