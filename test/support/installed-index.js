import { parseAllDocuments } from 'yaml';
import { runInstall } from './local-install.js';
import { cli, request, succeed } from './processes.js';
import { placeOf } from './served-index.js';

export const INDEX = 'kube-usher-index';

/** What `manifests index` prints. */
export const indexManifests = (...args) =>
  succeed(cli(['manifests', 'index', '--image=example.com/usher:1', ...args]));

/**
 * Parses a YAML stream into objects keyed by `Kind/name`. Keys of objects in `kube-system` start with that namespace.
 */
export const objectsByName = (text) =>
  Object.fromEntries(
    parseAllDocuments(text)
      .map((document) => document.toJS())
      .filter(Boolean)
      .map((object) => {
        const { name, namespace } = object.metadata;
        return [`${namespace === 'kube-system' ? 'kube-system/' : ''}${object.kind}/${name}`, object];
      }),
  );

/** Runs an applied index with one replica. `ask` and `sees` go through its Service, and trust the CA in its Secret. */
export async function runIndexInstall(plane, namespace = INDEX) {
  const install = await runInstall(plane, ['--shutdown-delay=0s'], namespace, INDEX);
  const replica = await install.startReplica().catch(async (error) => {
    await install.stop();
    throw error;
  });
  const authority = async () =>
    atob((await plane.get(`/api/v1/namespaces/${namespace}/secrets/${INDEX}-tls`)).data['ca.crt']);
  const ask = async (caller, path) =>
    request(install.url + path, {
      ca: await authority(),
      servername: `${INDEX}.${namespace}.svc`,
      agent: false,
      ...caller,
    });
  return {
    ...install,
    replica,
    authority,
    ask,
    /** Returns a caller's results as sorted `cluster/namespace/name` strings, or the HTTP status if it is refused. */
    async sees(caller, query = 'q=needle', path = '/search') {
      const response = await ask(caller, `${path}?${query}`);
      return response.status === 200 ? response.json.items.map(placeOf).sort() : response.status;
    },
  };
}

/**
 * Lists a user's permissions in a namespace as `verb resource.group/name`, without those that come from their groups.
 */
export async function ownRights(plane, user, namespace) {
  const rightsOf = async (name) => {
    const review = {
      apiVersion: 'authorization.k8s.io/v1',
      kind: 'SelfSubjectRulesReview',
      spec: { namespace },
    };
    const path = '/apis/authorization.k8s.io/v1/selfsubjectrulesreviews';
    const { status } = JSON.parse(
      await succeed(plane.kubectl(['create', `--as=${name}`, `--raw=${path}`, '-f', '-'], review)),
    );
    return status.resourceRules.flatMap(({ verbs, apiGroups, resources, resourceNames = [''] }) =>
      apiGroups.flatMap((group) =>
        resources.flatMap((resource) =>
          resourceNames.flatMap((object) =>
            verbs.map((verb) => `${verb} ${resource}${group && `.${group}`}${object && `/${object}`}`),
          ),
        ),
      ),
    );
  };
  const [own, anyones] = await Promise.all([user, `${user}-other`].map(rightsOf));
  return own.filter((right) => !anyones.includes(right)).sort();
}
