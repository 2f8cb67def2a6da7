/** What shows the API server who we are. */
export interface Credentials {
  /** The header of that name. */
  authorization?: string;
  cert?: string;
  key?: string;
  /** Has the next request get a new proof, unless that has happened already. */
  invalidate?: () => void;
}
