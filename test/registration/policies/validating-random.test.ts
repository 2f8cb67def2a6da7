import { expect, test } from 'vitest';
import { planAdmission, registrationWarnings } from '../../../src/registration/registration.js';
import { VALIDATION } from '../../support/validating-policies.js';
import { ruleSet } from './validating-random-fixtures.js';

test('every call condition is an exact one', () => {
  expect(registrationWarnings(planAdmission(ruleSet, VALIDATION))).toEqual([]);
});
