import { InvalidArgumentError, Option } from 'commander';
import { APP_NAME } from '../../base/product.js';
import type { InstallPart } from '../../install/render.js';
import { parseNamespace } from '../flags/common.js';
import { version } from '../version.js';

// Flags that `manifests` and its subcommands share.

/** Creates the `--namespace` flag, which refuses `default` and Kubernetes' system namespaces. */
export function ownNamespaceOption(description: string, fallback: string): Option {
  return new Option('-n, --namespace <name>', description).argParser(parseOwnNamespace).default(fallback);
}

/** Creates the `--image` flag. The default image is tagged with this package's version. */
export function imageOption(): Option {
  return new Option('--image <image>', 'the image, built from the Dockerfile')
    .argParser(parseImage)
    .default(`${APP_NAME}:${version}`);
}

/** Creates the `--only` flag, which selects one part of an install. */
export function onlyOption(parts: InstallPart[] = ['workload', 'registration']): Option {
  return new Option('--only <part>', 'one part, for changes in order').choices(parts);
}

/** Creates the `--helm` flag. Helm sets the namespace, and the chart's `registration` value replaces `--only`. */
export function helmOption(): Option {
  return new Option('--helm <folder>', 'write a Helm chart there instead').conflicts([
    'only',
    'url',
    'namespace',
  ]);
}

function parseOwnNamespace(text: string): string {
  if (text !== 'default' && !['kube-system', 'kube-public', 'kube-node-lease'].includes(text))
    return parseNamespace(text);
  throw new InvalidArgumentError(
    'The install restricts the pods of its namespace, and uninstalling deletes it. Choose a new one.',
  );
}

function parseImage(text: string): string {
  if (/^\S+$/.test(text)) return text;
  throw new InvalidArgumentError('Give an image, such as example.com/kube-usher:1.0.');
}
