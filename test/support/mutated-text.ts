import type { RuleSet } from '../../src/engine/rule-set.js';
import { readInputs } from '../../src/operations/mutate/inputs.js';
import { mutateManifests } from '../../src/operations/mutate/mutate-manifests.js';

/** What `mutate -n default` makes of the text of a file in.yaml, with no process started. */
export async function mutatedText(text: string, ruleSet: RuleSet): Promise<string> {
  const { files } = await readInputs(['-'], [], () => Promise.resolve({ name: 'in.yaml', text }));
  const options = { ruleSet, namespace: 'default', installNamespace: 'kube-usher', stored: [] };
  return (await mutateManifests(files, options)).map((file) => file.text).join('');
}
