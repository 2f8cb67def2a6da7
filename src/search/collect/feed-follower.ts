import { messageOf } from '../../base/errors.js';
import type { Follower } from '../../cluster/list-and-watch.js';
import { keyOf } from '../../kubernetes/objects.js';
import type { Feed } from '../access/cluster-access.js';
import type { ClusterLink } from './cluster-link.js';

/** Keeps a feed current. `onTried` hears how each list ended, and of each new problem. */
export function feedFollower<Fact>(
  feed: Feed<Fact>,
  link: ClusterLink,
  onTried: (problem?: string) => void,
): Follower {
  const confirm = (): void => void Object.assign(feed, { confirmedAt: Date.now(), problem: undefined });
  let verifyWatch = link.watchVerifier();
  return {
    async locate() {
      verifyWatch = link.watchVerifier();
      await link.verify();
      return { path: feed.path, metadataOnly: feed.path.endsWith('/namespaces') };
    },
    mayResume() {
      verifyWatch = link.watchVerifier();
      return link.verify();
    },
    beginList() {
      const facts: [string, Fact][] = [];
      return {
        add: (page) =>
          void facts.push(...page.map((object): [string, Fact] => [keyOf(object), feed.reduce(object)])),
        async complete() {
          await link.verify();
          feed.replace(facts);
          confirm();
          onTried();
        },
      };
    },
    async change(object, isDeleted) {
      await verifyWatch();
      feed.change(object, isDeleted);
    },
    confirm,
    fail(error) {
      const isNew = feed.problem !== messageOf(error);
      feed.problem = messageOf(error);
      if (isNew) onTried(feed.problem);
    },
  };
}
