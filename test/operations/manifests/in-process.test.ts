import { expect, test } from 'vitest';
import { minorVersionOf } from '../../../src/kubernetes/versions.js';

test.each([
  ...['1.34', 'v1.34.3', '1.34.1-eks-abc', 'v1.34.3+k3s1', 'v1.34.1-gke.100', '1.34+'].map((text) => [
    text,
    34,
  ]),
  ...['', '1', '34', '2.34', '1.34x', '1.034', '1.34.3.1', 'latest'].map((text) => [text, undefined]),
])('the minor version of %j is %j', (text, minor) => {
  expect(minorVersionOf(text)).toBe(minor);
});
