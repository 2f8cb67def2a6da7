/** Returns the body of an error response, as a Kubernetes `Status` object. */
export function refusalJson(code: number, reason: string, message: string): string {
  return `${JSON.stringify({ apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason, message })}\n`;
}
