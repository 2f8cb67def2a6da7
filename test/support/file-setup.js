import { afterAll } from 'vitest';
import { killLaunched } from './processes.js';

// Vitest ends a worker with a signal, so the worker's `exit` handler never runs.
afterAll(killLaunched);
