import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, valueAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { deny, type Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { changesSelector, namesClass, referencePaths, selectorIn, type ClaimConfig } from './claim-config.js';
import { ClassResolver, isOffline, NO_MATCH_SUMMARY, skipOrThrow } from './class-resolver.js';
import { readReference } from './reference.js';

/** Enforces `restrict`: denies a claim whose new or changed reference or selector yields no class that it may use. */
export async function evaluateRestrict(config: ClaimConfig, object: JsonMap, write: Write): Promise<Verdict> {
  const stored = write.stored && !changesSelector(config, object, write.stored) ? write.stored : undefined;
  const selector = stored ? undefined : selectorIn(config, object);
  const references = referencePaths(config, write).filter((path) => {
    const [value, before] = [valueAt(object, path), valueAt(stored, path)];
    return namesClass(config, value) && !(namesClass(config, before) && isSameReference(value, before));
  });
  if (references.length === 0 && selector === undefined) return { reason: 'the claim asks for no new class' };
  if (!write.lookups) return skipOrThrow(write, 'there are no classes to look in; pass them in --objects');

  const resolver = new ClassResolver(config, write);
  const denyOrSkip = (path: Path, message: string, summary: string): Verdict =>
    isOffline(write) && resolver.missingLookups.size > 0
      ? skipOrThrow(
          write,
          `no class is known; pass --objects with ${[...resolver.missingLookups].join(', ')}`,
        )
      : deny(path, message, summary);

  for (const path of references) {
    // The message omits the class's name, since the API server or a webhook may have filled it in. It also does not
    // reveal which classes exist.
    if (!(await resolver.allowsReference(readReference(valueAt(object, path)))))
      return denyOrSkip(
        path,
        `${formatPath(path)} names a class that is unknown, or not allowed in this namespace`,
        `${formatPath(path)} names an unknown or forbidden class`,
      );
  }
  if (config.selector && selector !== undefined) {
    const match = await resolver.findMatchingClass(selector);
    if (typeof match === 'string')
      return denyOrSkip(
        config.selector,
        `${formatPath(config.selector)} ${match}: ${quote(selector)}`,
        NO_MATCH_SUMMARY,
      );
  }
  return resolver.whyNamespaceUnknown === undefined
    ? { reason: 'the claim may have the class that it asks for' }
    : skipOrThrow(write, resolver.whyNamespaceUnknown);
}

function isSameReference(left: Json | undefined, right: Json | undefined): boolean {
  return JSON.stringify(readReference(left)) === JSON.stringify(readReference(right));
}
