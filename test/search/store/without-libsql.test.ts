import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('no package that is for some processors only can stop npm ci', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const limited = Object.entries(packages).filter(([, { cpu, os }]) => cpu ?? os);
  expect(limited.map(([name]) => name)).toContain('node_modules/libsql');
  expect(limited.filter(([, { optional }]) => !optional)).toEqual([]);
});
