import { constants } from 'node:crypto';
import type { Server } from 'node:https';
import type { TLSSocket } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import type { KeyPair } from '../certificates/pem.js';
import { peerChainsTo } from './peer-chain.js';

/** Verifies optional client certificates against CA bundles that can change while the server runs. */
export class ClientCertVerifier {
  #caBundles: string[] = [];
  #updateSecureContext?: () => void;
  /** Incremented when the CAs change. A connection that began under earlier CAs does not count as verified. */
  #generation = 0;
  readonly #socketGenerations = new WeakMap<object, number>();

  /** Replaces the trusted PEM bundles. Empty bundles are ignored. */
  setCaBundles(bundles: readonly string[]): void {
    const wanted = [...new Set(bundles)].filter(Boolean);
    if (isDeepStrictEqual(wanted, this.#caBundles)) return;
    this.#caBundles = wanted;
    this.#generation++;
    this.#updateSecureContext?.();
  }

  /** Checks whether the client authenticated with a certificate that chains to this particular trusted bundle. */
  isVerified(socket: TLSSocket, bundle: string): boolean {
    // `socket.authorized` is not enough: with no CAs configured, Node verifies against the public root CAs.
    if (
      !this.#caBundles.includes(bundle) ||
      !socket.authorized ||
      this.#socketGenerations.get(socket) !== this.#generation
    )
      return false;
    return this.#caBundles.length === 1 || peerChainsTo(socket, bundle);
  }

  /** Hooks the verifier into a server, and returns a function that sets the server's own certificate. */
  attach(server: Server): (pair: KeyPair) => void {
    // A handshake uses the CAs that were set when the connection opened, so record the generation at that point.
    const generationByPeer = new Map<string, number>();
    const peerOf = ({ remoteAddress = '', remotePort = 0 }: Partial<TLSSocket>): string =>
      `${remoteAddress} ${remotePort}`;
    server.on('connection', (socket: TLSSocket) => {
      const peer = peerOf(socket);
      generationByPeer.set(peer, this.#generation);
      socket.once('close', () => generationByPeer.delete(peer));
    });
    server.on('secureConnection', (socket) => {
      // Renegotiation could present another certificate, and Node would leave the socket `authorized`.
      socket.disableRenegotiation();
      // A bad signature leaves an error in OpenSSL's error queue, which would fail the next read. This clears it.
      socket.getPeerCertificate();
      this.#socketGenerations.set(socket, generationByPeer.get(peerOf(socket)) ?? -1);
    });
    return ({ pem, key }) => {
      this.#updateSecureContext = () =>
        server.setSecureContext({
          cert: pem,
          key,
          ca: this.#caBundles.length > 0 ? this.#caBundles : undefined,
          // No session tickets: a resumed session lacks the intermediates that `peerChainsTo` needs.
          secureOptions: this.#caBundles.length > 1 ? constants.SSL_OP_NO_TICKET : undefined,
        });
      this.#updateSecureContext();
    };
  }
}
