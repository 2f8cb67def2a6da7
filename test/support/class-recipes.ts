import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { cli } from './processes.js';

/** The files of a folder in examples/. */
export function classRecipe(name) {
  const text = (file) => readFileSync(`examples/${name}/${file}.yaml`, 'utf8');
  const read = (file) => parseAllDocuments(text(file)).map((document) => document.toJS());
  const rules = `--rules=examples/${name}/rules.yaml`;
  return {
    rules,
    text,
    read,
    async expectOffline() {
      const args = [rules, `examples/${name}/input.yaml`, `--objects=examples/${name}/objects.yaml`];
      expect(await cli(['mutate', ...args])).toMatchObject({ code: 0, stdout: text('output') });
    },
    /** Applies input.yaml twice, and expects the cluster to hold output.yaml. */
    async expectApplied(plane) {
      await plane.apply(text('input'));
      const { stdout } = await plane.kubectl(['get', '-f', '-', '-o', 'json'], text('input'));
      expect(JSON.parse(stdout).items).toMatchObject(read('output'));
      expect(await plane.apply(text('input'))).not.toContain('configured');
    },
  };
}

/** Expects `restrict` to have refused a write. */
export function expectForbidden({ status, text }, message = /unknown, or not allowed in this namespace/) {
  expect({ status, text }).toEqual({ status: 403, text: expect.stringMatching(message) });
}
