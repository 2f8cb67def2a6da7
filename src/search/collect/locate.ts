import { InputError } from '../../base/errors.js';
import { listAt, stringAt } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import type { ApiClient } from '../../cluster/client.js';
import { discoverGroup, findServed, type ServedResource } from '../../cluster/discovery.js';
import { isNameFor, resolveResource, UnknownResource, type Named } from '../../cluster/resolve-resource.js';
import { sameKind } from '../../kubernetes/objects.js';

const SECRETS: Named = { group: '', kind: 'Secret', resource: 'secrets' };
/** Every cluster of a fleet is asked at the same time, and connections cost memory. */
const GROUPS_AT_ONCE = 2;

/** The resources that a command line names, with `a,b` as two. */
export function resourceWords(texts: readonly string[]): string[] {
  const words = [...new Set(texts.flatMap((text) => text.toLowerCase().split(',')))];
  for (const word of words) {
    if (!/^[a-z\d][a-z\d.-]{0,400}$/.test(word))
      throw new InputError(`${quote(word)} is not the name of a resource`);
    if (isNameFor(word.replace(/(\.v1)?\.?$/, ''), SECRETS)) throw secretsRefused();
  }
  return words;
}

function secretsRefused(): InputError {
  return new InputError('Secrets cannot be indexed: whoever may read the index would read their data');
}

/** Whether a word can stand for a resource, if only by the start of its group, as in `roles.rbac`. */
export function mayStandFor(word: string, resource: Named): boolean {
  const [name = '', ...rest] = word.split('.');
  return (
    isNameFor(word, resource) || (isNameFor(name, resource) && resource.group.startsWith(rest.join('.')))
  );
}

/** What a word means in a cluster now, or why it is certainly not served. `known` is what it meant before. */
export async function locateResource(
  client: ApiClient,
  word: string,
  known?: Named,
): Promise<ServedResource | UnknownResource> {
  const found = await lookUp(client, word, known);
  if (!(found instanceof UnknownResource) && sameKind(found, SECRETS)) throw secretsRefused();
  return found;
}

async function lookUp(
  client: ApiClient,
  word: string,
  known?: Named,
): Promise<ServedResource | UnknownResource> {
  const [, ...rest] = word.split('.');
  // The core group wins, as with kubectl. After it the known one does, so that a new CRD makes no word ambiguous.
  const mayBeCore = rest.length === 0 || rest.at(-1) === '';
  for (const group of new Set([...(mayBeCore ? [''] : []), ...(known ? [known.group] : [])])) {
    const served = findServed(await discoverGroup(client, group), (candidate) => isNameFor(word, candidate));
    if (served) return served;
  }
  const groups = listAt(await client.get('/apis'), ['groups']).map((group) => stringAt(group, ['name']));
  // The search of all groups is made every few seconds for a CRD that is yet to come, so it is spared where it can be.
  const fitting = groups.filter(
    (group) => group.startsWith(rest.join('.')) || group === rest.slice(1).join('.'),
  );
  if (fitting.length === 0)
    return new UnknownResource(`the cluster has no resource ${quote(word)}; see kubectl api-resources`);
  try {
    return await resolveResource(client, word, rest.length > 0 ? fitting : [], GROUPS_AT_ONCE);
  } catch (error) {
    if (error instanceof UnknownResource) return error;
    throw error;
  }
}
