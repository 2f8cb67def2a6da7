import { InputError, messageOf } from '../../../base/errors.js';

// The `pg` driver treats `sslmode` more strictly than libpq: a mode that allows TLS requires it, and verifies the
// server. Users' existing URLs rely on that, so this file preserves it. A connection that only libpq would make fails
// with advice on what to change.

/** The modes that `pg` treats as `verify-full`, and has announced that it will weaken in a later release. */
const VERIFIED_MODES = ['allow', 'prefer', 'require', 'verify-ca'];
/** OpenSSL's error codes for a certificate that does not chain to a trusted CA. */
const UNKNOWN_CA = /SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF_SIGNATURE)/;

/** Rewrites a URL for `pg`: makes an implied `verify-full` explicit, and translates libpq's `sslrootcert=system`. */
export function withTlsSettings(url: string): string {
  const [base = ''] = url.split('#');
  const given = new Map(new URLSearchParams(/\?.*/s.exec(base)?.[0]));
  const mode = given.get('sslmode') ?? '';
  // The last occurrence of a parameter wins, so overrides are appended and the rest of the URL is left as written.
  if (given.get('sslrootcert') === 'system') {
    if (mode !== '' && mode !== 'verify-full')
      throw new InputError('in the URL of --db, sslrootcert=system needs sslmode=verify-full, as for psql');
    // If SSL_CERT_FILE is unset, `sslrootcert` is empty and Node uses its built-in public CAs.
    return `${base}&sslmode=verify-full&sslrootcert=${encodeURI(process.env.SSL_CERT_FILE ?? '')}`;
  }
  const isVerified = VERIFIED_MODES.includes(mode) && given.get('uselibpqcompat') !== 'true';
  return isVerified ? `${base}&sslmode=verify-full` : url;
}

/** Returns advice on how to change the URL after a TLS error, or `undefined` for any other error. */
export function tlsAdvice(error: unknown): string | undefined {
  const { code = '' } = error as { code?: string };
  const message = messageOf(error);
  if (/does not support SSL|pg_hba\.conf.*SSL (encryption|on)$/.test(message))
    return 'unlike psql, kube-usher never falls back from TLS; to connect with no encryption, write sslmode=disable';
  if (/pg_hba\.conf.*(no encryption|SSL off)$/.test(message))
    return 'if the server demands TLS, write sslmode=verify-full';
  if (UNKNOWN_CA.test(code))
    return "write sslrootcert=FILE with the server's CA, or sslmode=no-verify to encrypt without checking the server";
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return 'use a name that the certificate has, or to check only its CA, write uselibpqcompat=true&sslmode=verify-ca with sslrootcert=FILE';
  return undefined;
}
