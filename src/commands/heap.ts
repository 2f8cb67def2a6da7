import { setFlagsFromString } from 'node:v8';

/**
 * Makes V8 collect garbage once the heap has grown by 30%. On a large machine it would wait until it had grown fourfold,
 * which is mostly garbage in a process that lists many objects or loads rules again and again.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
