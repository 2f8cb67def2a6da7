import type { Server } from 'node:https';
import type { TLSSocket } from 'node:tls';
import type { KeyPair } from '../certificates/pem.js';

/** Client certificates that a caller may present, from CAs that can change while the server runs. */
export class OptionalCertificates {
  #authorities = '';
  #serve?: () => void;
  /** Changes with the CAs. A connection is believed only under those that it began with. */
  #era = 0;
  readonly #eras = new WeakMap<object, number>();

  /** Takes the certificates of a PEM bundle from now on, and no others. With "", none. */
  askFor(authorities: string): void {
    this.#authorities = authorities;
    this.#era++;
    this.#serve?.();
  }

  /** Whether the caller showed a certificate from those CAs, and that it has the key. */
  isVerified(socket: TLSSocket): boolean {
    // With no CAs given, Node verifies against the public ones.
    return this.#authorities !== '' && socket.authorized && this.#eras.get(socket) === this.#era;
  }

  /** Returns the function that gives a server its own certificate. */
  attach(server: Server): (pair: KeyPair) => void {
    // A handshake uses the CAs of the moment when it began, however long it takes.
    const began = new Map<string, number>();
    const peerOf = ({ remoteAddress = '', remotePort = 0 }: Partial<TLSSocket>): string =>
      `${remoteAddress} ${remotePort}`;
    server.on('connection', (socket: TLSSocket) => {
      const peer = peerOf(socket);
      began.set(peer, this.#era);
      socket.once('close', () => began.delete(peer));
    });
    server.on('secureConnection', (socket) => {
      // A second handshake could bring another certificate, and Node would leave the socket `authorized`.
      socket.disableRenegotiation();
      // A bad signature leaves an error in OpenSSL's queue, on which the next read would fail. This empties it.
      socket.getPeerCertificate();
      this.#eras.set(socket, began.get(peerOf(socket)) ?? -1);
    });
    return ({ pem, key }) => {
      this.#serve = () => server.setSecureContext({ cert: pem, key, ca: this.#authorities || undefined });
      this.#serve();
    };
  }
}
