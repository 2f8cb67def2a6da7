import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';

// The baseline server: it only parses a review and allows it.
const [port, folder] = process.argv.slice(2);

createServer(
  { cert: readFileSync(`${folder}/tls.crt`), key: readFileSync(`${folder}/tls.key`) },
  (request, response) => {
    const chunks = [];
    request
      .on('data', (chunk) => chunks.push(chunk))
      .on('end', () => {
        const { apiVersion, kind, request: review } = JSON.parse(Buffer.concat(chunks));
        response.setHeader('Content-Type', 'application/json');
        response.end(JSON.stringify({ apiVersion, kind, response: { uid: review?.uid, allowed: true } }));
      });
  },
).listen(Number(port), '127.0.0.1');
