import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ApiError } from '../../../src/cluster/api-error.js';
import { HomeCluster } from '../../../src/search/access/home-cluster.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

const homeThat = (answer, verify = async () => {}) =>
  new HomeCluster(
    'hub',
    [{ post: async () => ({ status: answer() }) }],
    verify,
    new AbortController().signal,
  );
const LIST = { verb: 'list', group: '', resource: 'pods' };

it('keeps a verdict on a token or a right for ten seconds, however often it is used', async () => {
  let isGood = true;
  const home = homeThat(() => ({ authenticated: isGood, allowed: isGood, user: { username: 'ann' } }));
  const verdicts = async () => [
    (await home.authenticateToken('token'))?.name,
    await home.authorize({ name: 'ann', groups: [] }, LIST),
  ];
  await verdicts();
  isGood = false;
  vi.advanceTimersByTime(9999);
  expect(await verdicts()).toEqual(['ann', 'allowed']);
  vi.advanceTimersByTime(1);
  expect(await verdicts()).toEqual([undefined, 'no-opinion']);
});

it('renews a verdict that is in use before it expires, and lets it expire if that fails', async () => {
  let answer = () => ({ allowed: true });
  const post = vi.fn(() => answer());
  const home = homeThat(post);
  const decide = () => home.authorize({ name: 'ann', groups: [] }, LIST);
  await decide();
  await vi.advanceTimersByTimeAsync(7000);
  await Promise.all([decide(), decide()]);
  await vi.advanceTimersByTimeAsync(4000);
  expect([await decide(), post.mock.calls.length]).toEqual(['allowed', 2]);

  answer = () => {
    throw new ApiError('down');
  };
  await vi.advanceTimersByTimeAsync(5999);
  expect(await decide()).toBe('allowed');
  await vi.advanceTimersByTimeAsync(1);
  await expect(decide()).rejects.toThrow('down');
});

it.each([{ uid: '2' }, { groups: ['other'] }, { extra: { scope: ['other'] } }])(
  'asks again for %j',
  async (difference) => {
    let allowed = true;
    const home = homeThat(() => ({ allowed }));
    const caller = { name: 'ann', uid: '1', groups: [] };
    await home.authorize(caller, LIST);
    allowed = false;
    expect(await home.authorize({ ...caller, ...difference }, LIST)).toBe('no-opinion');
  },
);

it('gives up on a home that hangs, and keeps no failure', async () => {
  let hangs = true;
  const home = homeThat(
    () => ({ authenticated: true, user: { username: 'ann' } }),
    () => new Promise((resolve) => hangs || resolve()),
  );
  const asked = home.authenticateToken('token');
  vi.advanceTimersByTime(10_000);
  await expect(asked).rejects.toThrow(ApiError);
  hangs = false;
  expect(await home.authenticateToken('token')).toMatchObject({ name: 'ann' });
});
