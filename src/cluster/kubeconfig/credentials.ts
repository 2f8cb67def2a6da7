/** The credentials that authenticate a request to the API server. */
export interface Credentials {
  /** The value of the Authorization header. */
  authorization?: string;
  cert?: string;
  key?: string;
  /**
   * Drops these credentials from the cache so that the next request gets new ones. Does nothing if already replaced.
   */
  invalidate?: () => void;
}
