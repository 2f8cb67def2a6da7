import { constants } from 'node:crypto';
import type { Server } from 'node:https';
import type { TLSSocket } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import type { KeyPair } from '../certificates/pem.js';
import { peerChainsTo } from './peer-chain.js';

/** Client certificates that a caller may present, from CAs that can change while the server runs. */
export class ClientCertVerifier {
  #caBundles: string[] = [];
  #updateSecureContext?: () => void;
  /** Changes with the CAs. A connection is believed only under those that it began with. */
  #generation = 0;
  readonly #socketGenerations = new WeakMap<object, number>();

  /** Takes the certificates of some PEM bundles from now on, and no others. An empty bundle has none. */
  setCaBundles(bundles: readonly string[]): void {
    const wanted = [...new Set(bundles)].filter(Boolean);
    if (isDeepStrictEqual(wanted, this.#caBundles)) return;
    this.#caBundles = wanted;
    this.#generation++;
    this.#updateSecureContext?.();
  }

  /** Whether the caller showed a certificate from one of those bundles in particular, and that it has the key. */
  isVerified(socket: TLSSocket, bundle: string): boolean {
    // With no CAs given, Node verifies against the public ones.
    if (
      !this.#caBundles.includes(bundle) ||
      !socket.authorized ||
      this.#socketGenerations.get(socket) !== this.#generation
    )
      return false;
    return this.#caBundles.length === 1 || peerChainsTo(socket, bundle);
  }

  /** Returns the function that gives a server its own certificate. */
  attach(server: Server): (pair: KeyPair) => void {
    // A handshake uses the CAs of the moment when it began, however long it takes.
    const generationByPeer = new Map<string, number>();
    const peerOf = ({ remoteAddress = '', remotePort = 0 }: Partial<TLSSocket>): string =>
      `${remoteAddress} ${remotePort}`;
    server.on('connection', (socket: TLSSocket) => {
      const peer = peerOf(socket);
      generationByPeer.set(peer, this.#generation);
      socket.once('close', () => generationByPeer.delete(peer));
    });
    server.on('secureConnection', (socket) => {
      // A second handshake could bring another certificate, and Node would leave the socket `authorized`.
      socket.disableRenegotiation();
      // A bad signature leaves an error in OpenSSL's queue, on which the next read would fail. This empties it.
      socket.getPeerCertificate();
      this.#socketGenerations.set(socket, generationByPeer.get(peerOf(socket)) ?? -1);
    });
    return ({ pem, key }) => {
      this.#updateSecureContext = () =>
        server.setSecureContext({
          cert: pem,
          key,
          ca: this.#caBundles.length > 0 ? this.#caBundles : undefined,
          // A resumed session has lost the intermediates by which bundles are told apart.
          secureOptions: this.#caBundles.length > 1 ? constants.SSL_OP_NO_TICKET : undefined,
        });
      this.#updateSecureContext();
    };
  }
}
