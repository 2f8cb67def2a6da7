import type { Format } from '../output.js';

/** The flags of `search`. */
export interface SearchFlags {
  selector?: string[];
  cluster?: string[];
  namespace?: string[];
  resource?: string[];
  status?: string[];
  deleted?: boolean;
  facet?: string[];
  sort?: string;
  limit?: string;
  continue?: string;
  all?: boolean;
  output: Format;
  db: string;
  server?: string;
  aggregated?: boolean;
  caFile?: string;
  context?: string;
  kubeconfig?: string;
  tokenFile?: string;
  requestTimeout: number;
}
