import { describeOnSqlite } from '../../support/stores.js';
import { storeSuite } from './store-suite.js';

describeOnSqlite('what a store promises', storeSuite);
