import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { mapAt } from '../../base/paths.js';
import { textAt, textsAt } from './files.js';

/** The flags `--as`, `--as-uid` and `--as-group`. As in kubectl, each overrides only its own kubeconfig field. */
export interface Impersonation {
  as?: string;
  asUid?: string;
  asGroup?: string[];
}

/** Builds the `Impersonate-*` headers from the flags and the kubeconfig user's `as` fields. */
export function impersonationHeaders(user: JsonMap, flags: Impersonation): Record<string, string[]> {
  const extra = mapAt(user, ['as-user-extra']);
  const flagOrField = (flag: string | undefined, key: string): string[] =>
    [flag, textAt(user, key)].filter((value): value is string => Boolean(value)).slice(0, 1);
  const name = flagOrField(flags.as, 'as');
  const details = Object.entries({
    Uid: flagOrField(flags.asUid, 'as-uid'),
    Group: flags.asGroup?.length ? flags.asGroup : textsAt(user, 'as-groups'),
    ...Object.fromEntries(Object.keys(extra).map((key) => [`Extra-${escapeKey(key)}`, textsAt(extra, key)])),
  }).filter(([, values]) => values.length > 0);

  if (name.length > 0)
    return Object.fromEntries(
      [['User', name] as const, ...details].map(([key, values]) => [
        `Impersonate-${key}`,
        values.map(utf8AsLatin1),
      ]),
    );
  if (details.length > 0)
    throw new InputError('a group, uid or extra can be impersonated only with a user; pass --as');
  return {};
}

function escapeKey(key: string): string {
  return encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29');
}

/** Re-encodes a header value, because the API server reads headers as UTF-8 and Node writes them as Latin-1. */
function utf8AsLatin1(text: string): string {
  return Buffer.from(text).toString('latin1');
}
