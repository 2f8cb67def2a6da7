import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Runs `during` while ConfigMaps are created and updated in a loop. Returns the number of rounds, and the faults: a
 * create or allowed update that failed or whose result fails `isJudged`, or an update of the frozen `data.id` that was
 * not denied.
 */
export async function writeDuring(
  plane,
  namespace: string,
  isJudged: (stored: Record<string, unknown>) => boolean,
  during: () => Promise<void>,
): Promise<{ rounds: number; faults: string[] }> {
  const path = `/api/v1/namespaces/${namespace}/configmaps`;
  const tally = { rounds: 0, faults: [] as string[] };
  let isOver = false;

  async function writer(): Promise<void> {
    for (; !isOver; await sleep(20)) {
      const name = randomUUID();
      // Every second ConfigMap lacks only the value from its Namespace, which a call condition cannot see.
      const given = tally.rounds++ % 2 === 0 ? undefined : { labels: { size: 's' }, data: { tier: 'basic' } };
      const created = await plane.send('POST', path, {
        metadata: { name, labels: given?.labels },
        data: { id: '1', size: 's', ...given?.data },
      });
      if (created.status !== 201 || !isJudged(created.json)) tally.faults.push(`create: ${created.text}`);
      const resized = await plane.merge(`${path}/${name}`, { data: { size: 'l' } });
      if (resized.status !== 200 || !isJudged(resized.json)) tally.faults.push(`update: ${resized.text}`);
      const forbidden = await plane.merge(`${path}/${name}`, { data: { id: '2' } });
      if (forbidden.status === 200 || !forbidden.text.includes('immutable'))
        tally.faults.push(`forbidden update: ${forbidden.text}`);
    }
  }

  await Promise.all([writer(), during().finally(() => (isOver = true))]);
  return tally;
}
