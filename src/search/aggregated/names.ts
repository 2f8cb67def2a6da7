/** What the index is called in the API of its home cluster. */
export const SEARCH_API = {
  group: 'search.kube-usher.dev',
  version: 'v1alpha1',
  resource: 'results',
  kind: 'Result',
} as const;

/** Its `apiVersion`. */
export const SEARCH_API_VERSION = `${SEARCH_API.group}/${SEARCH_API.version}`;

/** Where an API server takes the parameters of `GET /search`. */
export const RESULTS_PATH = `/apis/${SEARCH_API_VERSION}/${SEARCH_API.resource}`;

/** The APIService that has an API server pass those requests on. */
export const API_SERVICE = {
  group: 'apiregistration.k8s.io',
  resource: 'apiservices',
  name: `${SEARCH_API.version}.${SEARCH_API.group}`,
} as const;
