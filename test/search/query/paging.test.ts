import { describeOnSqlite } from '../../support/stores.js';
import { pagingSuite, slicesSuite } from './paging-suite.js';

describeOnSqlite('paging', pagingSuite);
describeOnSqlite('more rows than one slice', slicesSuite);
