import type { Socket } from 'node:net';
import { RuleSet } from '../engine/rule-set.js';
import { RULE_SETS } from '../registration/names.js';
import { LookupError } from '../rules/framework/lookups.js';
import { reviewRequest } from '../webhook/review.js';
import type { Reviewer } from '../webhook/routes.js';
import { probeReply } from './probe.js';
import { reviewRuleSet } from './review-rule-set.js';
import { REVISION_SEGMENT, type Revision, type Revisions } from './revisions.js';

const NO_RULES = new RuleSet([]);

/** Returns a reviewer that answers each call with the revision of the rules that its path names. */
export function revisionReviewer(revisions: Revisions, namespace: string): Reviewer {
  return {
    rules: () => revisions.current?.ruleSet ?? NO_RULES,
    async review(request, { phase, entry: segment, deadline, socket }) {
      // A registration that `manifests` printed names no revision.
      const [, id, entry] = REVISION_SEGMENT.exec(segment ?? '') ?? ['', undefined, segment];
      const revision =
        id === undefined ? revisions.current : (revisions.loaded(id) ?? (await revisions.find(id)));
      if (!revision) throw new LookupError('no rules have been loaded');
      recordSocket(revision, socket);

      if (request.kind.group !== RULE_SETS.group || request.kind.kind !== RULE_SETS.kind) {
        const { ruleSet, caches } = revision;
        return reviewRequest(ruleSet, request, { phases: [phase], lookups: caches.lookups, deadline, entry });
      }
      const reply =
        request.subResource === 'status'
          ? probeReply(request, id === revision.id ? id : undefined)
          : reviewRuleSet(request, revisions.current ?? revision, namespace);
      return { reply, ruleResults: [] };
    },
  };
}

function recordSocket({ sockets }: Revision, socket: Socket): void {
  if (sockets.has(socket) || socket.destroyed) return;
  sockets.add(socket.once('close', () => sockets.delete(socket)));
}
