import { randomBytes } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openStore } from '../../../src/search/store/open-store.js';
import { scratch } from '../../support/processes.js';
import { EU, listInto, seen } from './observed-objects.js';

export const MIB = 2 ** 20;
export const newFile = () => join(scratch(), 'index.db');

export async function opened(file) {
  const store = await openStore(file);
  onTestFinished(() => store.close());
  await store.saveSource({ ...EU, isWatched: false });
  return store;
}

let builtOnce;

/** Returns a new copy of the bytes of an undamaged index with 500 objects. */
export const soundBytes = async () => Buffer.from(await (builtOnce ??= buildIndex()));

async function buildIndex() {
  const file = newFile();
  const store = await openStore(file);
  await store.saveSource({ ...EU, isWatched: false });
  const text = () => randomBytes(500).toString('base64');
  await listInto(
    store,
    EU,
    Array.from({ length: 500 }, (_, at) => seen(`map-${at}`, { text: text() })),
  );
  await store.close();
  return readFileSync(file);
}

/** Returns a function that writes a mebibyte, and returns the size of the write-ahead log. */
export function rewriter(store, file) {
  let version = 0;
  return async () => {
    const observed = seen('large', { version: String(++version) });
    const json = JSON.stringify({ metadata: { name: 'large' }, text: String(version % 10).repeat(MIB) });
    await store.change(EU, { ...observed, content: () => ({ ...observed.content(), json }) });
    return statSync(`${file}-wal`).size;
  };
}
