import { setImmediate as nextLoopIteration } from 'node:timers/promises';
import { sortedByName, type RuleSetDocument } from './documents.js';
import type { Problem } from './status.js';

/** The versions that are to be in force, and why each of the other new versions is not, by name. */
export interface Selection {
  accepted: RuleSetDocument[];
  refused: Map<string, Problem>;
}

/**
 * Adds as many new versions as possible to those in force. They are first tried all at once, since a rule may have moved
 * from one set to another. Failing that, each half is tried, so that a bad set among many is found in a few loads. Of
 * two new versions that conflict, the earlier in `candidates` wins.
 */
export async function selectSets(
  inForce: readonly RuleSetDocument[],
  candidates: readonly RuleSetDocument[],
  whyUnfit: (documents: RuleSetDocument[], newcomer?: string) => Problem | undefined,
): Promise<Selection> {
  let accepted = sortedByName(inForce);
  const refused = new Map<string, Problem>();

  async function tryToAdd(group: readonly RuleSetDocument[]): Promise<void> {
    // Loading blocks the thread, so let waiting reviews through before each load.
    await nextLoopIteration();
    const trial = sortedByName(new Map([...accepted, ...group].map((each) => [each.name, each])).values());
    const [first] = group;
    const problem = whyUnfit(trial, first?.name);
    if (!problem) accepted = trial;
    else if (first && group.length === 1) refused.set(first.name, problem);
    else {
      await tryToAdd(group.slice(0, group.length / 2));
      await tryToAdd(group.slice(group.length / 2));
    }
  }

  // A refused version is tried again if another was accepted, which may have ended the conflict.
  for (let pending = candidates, before = Infinity; pending.length > 0 && pending.length < before;) {
    refused.clear();
    await tryToAdd(pending);
    before = pending.length;
    pending = pending.filter(({ name }) => refused.has(name));
  }
  return { accepted, refused };
}
