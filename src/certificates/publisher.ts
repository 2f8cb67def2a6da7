import type { X509Certificate } from 'node:crypto';
import type { WatchedObject } from '../cluster/watch-for-changes.js';

/** Publishes our CAs where clients look for them, such as the `caBundle` of a webhook or an APIService. */
export interface CaPublisher {
  /** Names the objects that the CAs are published in, for log messages. */
  description: string;
  /** The objects that hold the CAs. A change to one triggers a reconcile, which publishes the CAs again. */
  watchedObjects: readonly WatchedObject[];
  read: () => Promise<PublishedCas>;
}

/** A snapshot of the published CAs. */
export interface PublishedCas {
  cas: X509Certificate[];
  /**
   * Writes a PEM bundle to each object whose bundle differs, and returns the names of those objects. Fails with 409 if
   * one has changed since the snapshot.
   */
  replace: (bundle: string) => Promise<string[]>;
}
