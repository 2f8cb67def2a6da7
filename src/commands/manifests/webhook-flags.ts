import type { RbacV1Subject } from '@kubernetes/client-node';
import type { Command } from 'commander';
import { APP_NAME } from '../../base/product.js';
import type { InstallPart } from '../../install/render.js';
import type { WorkloadOptions } from '../../install/workload.js';
import { WEBHOOK_APP } from '../../registration/names.js';
import { readCaFile } from '../files.js';
import { helmOption, imageOption, onlyOption, ownNamespaceOption } from './flags.js';
import { platformOptionsFromFlags, type PlatformFlags } from './platform-flags.js';
import { readerOption } from './reader-flag.js';

/** The flags that both installs of the webhook have: the controller, and the one with its rules built in. */
export interface WebhookFlags extends PlatformFlags {
  namespace: string;
  image: string;
  only?: InstallPart;
  certManager?: boolean;
  clientCa?: string;
  reader?: RbacV1Subject[];
  helm?: string;
}

/** Adds the flags of `WebhookFlags`, apart from the platform flags. `parts` are the choices of `--only`. */
export function withWebhookFlags(command: Command, parts?: InstallPart[]): Command {
  return command
    .addOption(ownNamespaceOption("a namespace of kube-usher's own; no rule applies there", APP_NAME))
    .addOption(imageOption())
    .addOption(onlyOption(parts))
    .option('--cert-manager', 'have cert-manager issue the certificate')
    .option('--client-ca <file>', "require the API server's client certificate, signed by this CA")
    .addOption(readerOption('read the rules').conflicts('url'))
    .addOption(helmOption());
}

/** Converts the flags to the options of the webhook's workload. */
export async function webhookOptionsFromFlags(flags: WebhookFlags): Promise<WorkloadOptions> {
  return {
    namespace: flags.namespace,
    certManager: flags.certManager,
    readers: flags.reader,
    clientCa: flags.clientCa === undefined ? undefined : await readCaFile(flags.clientCa),
    ...platformOptionsFromFlags(WEBHOOK_APP, flags, flags.image),
  };
}
