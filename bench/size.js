import { assertLabelled, load, reviewOfSize, round, usher } from './harness.js';

export default async function size() {
  const server = await usher();
  const rows = {};
  for (const kilobytes of [100, 250, 500, 1000]) {
    const body = reviewOfSize(kilobytes * 1000);
    assertLabelled(body, (await server.post(body)).json);
    await load(server, body, 1, 1);
    const { p50, rate } = await load(server, body, 4, 1);
    rows[`${kilobytes} kB`] = {
      'p50 ms': round(p50),
      'mean ms': round(1000 / rate),
      'mean ms per 100 kB': round(100_000 / rate / kilobytes),
    };
  }
  await server.stop();
  return rows;
}
