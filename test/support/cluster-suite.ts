import { afterAll, beforeAll, describe, inject } from 'vitest';
import { startControlPlane } from './control-plane.js';

export const programs = inject('programs');
export const helm = inject('helm');

/** A suite with a control plane of its own. `plane` is filled in before its first hook. */
export function describeWithCluster(name, body, apiServerFlags = []) {
  describe.skipIf(!programs)(name, () => {
    const plane = {};
    beforeAll(async () => void Object.assign(plane, await startControlPlane(programs, apiServerFlags)));
    afterAll(() => plane.stop?.());
    body(plane);
  });
}
