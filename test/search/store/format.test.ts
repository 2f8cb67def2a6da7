import { describeOnSqlite } from '../../support/stores.js';
import { formatSuite } from './format-suite.js';

describeOnSqlite('format 1', formatSuite);
