/**
 * Returns the minor number of a Kubernetes version such as `1.34`, `v1.34.3+k3s1` or `1.35.1-eks-abc`, or `undefined`
 * if the text is not a 1.x version.
 */
export function minorVersionOf(text: string): number | undefined {
  const [, minor] = /^v?1\.(0|[1-9]\d{0,2})(?:\.\d+)?(?:[-+][\w.+-]*)?$/.exec(text) ?? [];
  return minor === undefined ? undefined : Number(minor);
}
