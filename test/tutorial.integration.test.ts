import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeWithCluster, programs } from './support/cluster-suite.js';
import { runInstall } from './support/local-install.js';
import { CLI, run, scratch, succeed } from './support/processes.js';

const page = readFileSync('docs/tutorial.md', 'utf8');
const PRELUDE = ['set -eo pipefail; exec 2>&1', `kube-usher() { "${process.execPath}" "${CLI}" "$@"; }`].join(
  '\n',
);
const squeezed = (text: string): string => text.trim().replace(/ +/g, ' ');

describeWithCluster('the tutorial', (plane) => {
  test('its commands print what it shows', async () => {
    const cwd = scratch();
    const env = {
      ...plane.env,
      IMAGE: 'example.com/kube-usher:1',
      PATH: `${dirname(programs.kubectl)}:${process.env.PATH}`,
    };
    let install;
    onTestFinished(() => install?.stop());

    /** There is no kubelet, so a rollout is a local process with the Deployment's command and account. */
    async function perform(part: string): Promise<string> {
      if (part.includes('rollout status')) {
        install = await runInstall(plane, ['--shutdown-delay=0s']);
        await install.startReplica();
      } else return succeed(run('bash', ['-c', `${PRELUDE}\n${part}`], { env, cwd }));
      return '';
    }

    let output = '';
    for (const [, language, text] of page.matchAll(/^```(\w+)\n([^`]*)/gm)) {
      if (language === 'yaml') writeFileSync(join(cwd, /^# (.*)/.exec(text)[1]), text);
      else if (language === 'text')
        expect(output.split('\n').map(squeezed)).toEqual(
          expect.arrayContaining(text.trim().split('\n').map(squeezed)),
        );
      else if (language === 'sh') {
        output = '';
        for (const part of text.split(/^(.*rollout status.*)$/m)) output += await perform(part);
      }
    }
  });
});
