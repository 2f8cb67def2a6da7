import { InputError, messageOf } from '../../../base/errors.js';

// The driver reads `sslmode` more strictly than libpq: every mode that allows TLS demands it, and verifies the server.
// Stored URLs rely on that, so it stays, and a connection that only libpq would make fails with advice.

/** The modes that the driver takes for `verify-full` today, and has announced that it will weaken. */
const VERIFIED_MODES = ['allow', 'prefer', 'require', 'verify-ca'];
/** OpenSSL's codes for a certificate that leads to no trusted CA. */
const UNKNOWN_CA = /SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF_SIGNATURE)/;

/** A URL in which the driver finds the TLS settings that the user's URL stands for. */
export function withTlsSettings(url: string): string {
  const [base = ''] = url.split('#');
  const given = new Map(new URLSearchParams(/\?.*/s.exec(base)?.[0]));
  const mode = given.get('sslmode') ?? '';
  // Of a repeated parameter the last counts, so the rest of the URL can stay as it was written.
  if (given.get('sslrootcert') === 'system') {
    if (mode !== '' && mode !== 'verify-full')
      throw new InputError('in the URL of --db, sslrootcert=system needs sslmode=verify-full, as for psql');
    // With no file, Node uses its own public CAs.
    return `${base}&sslmode=verify-full&sslrootcert=${encodeURI(process.env.SSL_CERT_FILE ?? '')}`;
  }
  const isVerified = VERIFIED_MODES.includes(mode) && given.get('uselibpqcompat') !== 'true';
  return isVerified ? `${base}&sslmode=verify-full` : url;
}

/** What to write in the URL, if an error says that it and the server disagree about TLS. */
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
