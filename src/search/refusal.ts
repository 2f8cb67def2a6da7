/** The JSON of a refusal, in the shape of the API server's own. */
export function refusalJson(code: number, reason: string, message: string): string {
  return `${JSON.stringify({ apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason, message })}\n`;
}
