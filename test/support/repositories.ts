import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cli, rulesFlag } from './processes.js';

export const CONFIG_MAPS = [{ group: '', kind: 'ConfigMap', resource: 'configmaps' }];
export const TIER = {
  match: CONFIG_MAPS,
  copyToLabels: { fields: [{ field: 'data.tier', label: 'tier', default: 'basic' }] },
};
export const RENAME = { match: CONFIG_MAPS, normalizeName: {} };

export const configMap = (name: string, data = 'tier: gold'): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  ${data}\n`;

/** The text of `configMap` with the label that TIER gives it. */
export const withTier = (text: string, tier = 'gold'): string =>
  text.replace('\ndata:', `\n  labels:\n    tier: ${tier}\ndata:`);

export const ENCRYPTED = `${configMap('vault', 'tier: ENC[AES256_GCM,data:eA==,iv:eA==,tag:eA==,type:str]')}sops:
  mac: ENC[AES256_GCM,data:eA==,iv:eA==,tag:eA==,type:str]
  version: 3.9.0
`;

export function mutateIn(cwd: string, args: string[], rules: object[] = [TIER]): ReturnType<typeof cli> {
  return cli(['mutate', rulesFlag(...rules), ...args], { cwd });
}

/** Every file in and below a folder, by relative path. */
export function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );
}
