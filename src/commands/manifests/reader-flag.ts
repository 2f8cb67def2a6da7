import type { RbacV1Subject } from '@kubernetes/client-node';
import { InvalidArgumentError, Option } from 'commander';
import { rbacSubject } from '../../install/rbac.js';
import { isValidName } from '../../kubernetes/names.js';

/** Creates the `--reader` flag, parsed to RBAC subjects. `action` completes "who may ..." in the help text. */
export function readerOption(action: string): Option {
  return new Option(
    '--reader <kind:name>',
    `who may ${action}: Group:NAME, User:NAME or ServiceAccount:NAMESPACE:NAME; repeatable (default: anyone who has logged in)`,
  ).argParser((text, earlier: RbacV1Subject[] | undefined) => [...(earlier ?? []), parseSubject(text)]);
}

function parseSubject(text: string): RbacV1Subject {
  const [, kind = '', name = ''] = /^(\w+):(\S(?:.*\S)?)$/.exec(text) ?? [];
  if (/^group$/i.test(kind)) return rbacSubject('Group', name);
  if (/^user$/i.test(kind)) return rbacSubject('User', name);
  const [, namespace = '', account = ''] = /^([^:]*):(.*)$/.exec(name) ?? [];
  if (/^serviceaccount$/i.test(kind) && isValidName(namespace, 'label') && isValidName(account, 'subdomain'))
    return { kind: 'ServiceAccount', name: account, namespace };
  throw new InvalidArgumentError('Write it as Group:NAME, User:NAME or ServiceAccount:NAMESPACE:NAME.');
}
