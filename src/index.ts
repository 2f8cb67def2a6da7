// The public API of the package, for running the rules inside another program. See docs/library.md.

export { review, VersionError, type ReviewOptions } from './webhook/review.js';
export type { AdmissionReply, AdmissionResponse } from './webhook/reply.js';
export { loadRules, type LoadOptions } from './engine/load-rules.js';
export { preset } from './engine/presets.js';
export type { RuleSet } from './engine/rule-set.js';
export { staticLookups } from './engine/static-lookups.js';
export { InputError } from './base/errors.js';
export type { Source } from './yaml/documents.js';
export { LookupError, type Lookups } from './rules/framework/lookups.js';
export { admissionRoutes, type RoutesOptions } from './webhook/routes.js';
