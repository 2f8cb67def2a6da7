import { expect, test } from 'vitest';
import { RULE_TYPES } from '../../src/rules/registry.js';
import { stories } from './log-fixtures.js';

test('every rule type has a story', () => {
  expect(RULE_TYPES.filter(({ key }) => !stories.some(({ rule }) => key in rule))).toEqual([]);
});
