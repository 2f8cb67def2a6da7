import { rules } from '../../support/admit.js';
import { customKind } from '../../support/kinds.js';
import { SELECTOR } from '../../support/random-updates.js';

const SETTINGS = [
  { fields: ['spec.n', 'spec.m.a', 'spec.l[0].v'] },
  { fields: ['spec'], except: ['spec.n', 'spec.m.a'] },
  { fields: ['spec.m', 'spec.l'], except: ['spec.m.a', 'spec.l[*].v'] },
  { fields: ['spec'], except: ['spec.n', 'spec.l[name=x]', 'spec.l[1].v'] },
  { fields: ['spec.l[*].v'], except: ['spec.l[name=y].v'] },
  { fields: ['spec.l[*]'], except: ['spec.l[0].v', 'spec.l[name=x].l[*].v'] },
  { fields: ['spec.l[name=1].v', 'spec.l[name=x]'] },
  { fields: ['spec.l[*].l[*].v'] },
  { fields: ['spec.l[0]'], except: ['spec.l[name=x].v'] },
  { fields: ['spec.m', 'spec.l[0]'], except: ['spec.m.a.a', 'spec.m.b', 'spec.l[0].v'] },
];
export const CASES = SETTINGS.flatMap((settings, index) =>
  ['set', 'create'].map((from, nth) => {
    const kind = customKind('example.com', `Case${index}${from}x`);
    const scope = (index + nth) % 3 === 0 ? { objectSelector: SELECTOR } : {};
    return { kind, rule: { match: [kind.match], ...scope, setOnce: { ...settings, from } } };
  }),
);
export const ruleSet = rules(...CASES.map(({ rule }) => rule));
