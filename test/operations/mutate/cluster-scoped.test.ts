import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { rules } from '../../support/admit.js';
import { mutatedText } from '../../support/mutated-text.js';
import { LABELS, OBJECTS, RULES } from './cluster-scoped-fixtures.js';

test.each(OBJECTS)(
  'mutate puts the built-in cluster-scoped object $metadata.name in no namespace',
  async (object) => {
    expect(parse(await mutatedText(stringify(object), rules(...RULES))).metadata.labels).toEqual(LABELS);
  },
);
