import { until } from '../processes.js';
import { parseExact, stringifyExact } from './exact-json.js';

/** Strips the fields of an object that differ from one request to the next. */
export function comparable({ metadata, status, ...rest }) {
  const managedFields = metadata.managedFields
    ?.map((entry) => stringifyExact({ ...entry, time: undefined }))
    .sort();
  const changing = { uid: undefined, resourceVersion: undefined, creationTimestamp: undefined };
  return { ...rest, qosClass: status?.qosClass, metadata: { ...metadata, ...changing, managedFields } };
}

function verdictOf(status, message) {
  if (/failed calling webhook.*connection refused/s.test(message)) return 'called';
  if (/resulted in error|cost limit|failed calling webhook|compilation/.test(message)) return 'failed';
  if (/admission webhook .* denied the request|ValidatingAdmissionPolicy .* denied request/.test(message))
    return 'denied';
  return /policy .* denied request/.test(message) ? 'failed' : `refused with ${status}`;
}

/**
 * What becomes of a write: `stored`, `denied` by a rule, `refused` by the API server's own checks, `called` if it
 * needs a webhook that is down, or `failed` if admission broke.
 */
export async function outcomeOf(plane, { method, path, body, type, user }, { dryRun = true } = {}) {
  // A mutating policy answers 503 until the API server has the OpenAPI of a new kind.
  const { status, text } = await until(async () => {
    const answer = await plane.send(
      method,
      path + (dryRun ? '&dryRun=All' : ''),
      stringifyExact(body),
      type,
      user,
    );
    return answer.status !== 503 && answer;
  });
  const answer = parseExact(text);
  // An error in CEL quotes the whole expression.
  const message = answer.message?.replace(/expression '.*' resulted/s, 'expression resulted');
  return status < 300
    ? { verdict: 'stored', object: answer }
    : { verdict: verdictOf(status, message), message };
}

function differingPaths(left, right, path) {
  if (left === right) return [];
  const areAlike =
    [left, right].every((side) => typeof side === 'object' && side !== null) &&
    Array.isArray(left) === Array.isArray(right);
  if (!areAlike) return [`${path}: expected ${JSON.stringify(left)}, got ${JSON.stringify(right)}`];
  const at = (side, key) => (Object.hasOwn(side, key) ? side[key] : undefined);
  return Object.keys({ ...left, ...right }).flatMap((key) =>
    differingPaths(at(left, key), at(right, key), `${path}/${key}`),
  );
}

/** Lists the differences between two outcomes, ignoring their messages. */
export function differences(expected, got) {
  if (expected.verdict !== got.verdict)
    return [
      `expected ${expected.verdict} (${expected.message ?? ''}), got ${got.verdict} (${got.message ?? ''})`,
    ];
  return expected.object
    ? differingPaths(comparable(expected.object), comparable(got.object), '').slice(0, 5)
    : [];
}
