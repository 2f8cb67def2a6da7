import type { X509Certificate } from 'node:crypto';

/** Puts our CAs where callers look for whom to trust, such as the `caBundle` of a webhook or an APIService. */
export interface CaPublisher {
  /** What it publishes in, for messages. */
  description: string;
  /** The objects that hold the CAs. A change to one has them published again. */
  watchedObjects: readonly { path: string; name: string }[];
  read: () => Promise<PublishedCas>;
}

/** What was published at one moment. */
export interface PublishedCas {
  cas: X509Certificate[];
  /** Writes a PEM bundle wherever it differs, and names those places. Fails with 409 if one has changed since. */
  replace: (bundle: string) => Promise<string[]>;
}
