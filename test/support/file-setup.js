import { afterAll } from 'vitest';
import { killLaunched } from './processes.js';

// A worker is ended by a signal, and so never hears of its own exit.
afterAll(killLaunched);
