import { readdirSync, readFileSync, existsSync } from 'node:fs';

export const RECIPES = readdirSync('examples').filter(
  (name) =>
    existsSync(`examples/${name}/rules.yaml`) &&
    /kind: (Pod|Deployment|ReplicaSet|StatefulSet|DaemonSet|Job|CronJob)\b|\[workloads]/.test(
      readFileSync(`examples/${name}/rules.yaml`, 'utf8'),
    ),
);
