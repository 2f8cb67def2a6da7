/** The minor number of a Kubernetes 1.x version, as in `1.34`, `v1.34.3+k3s1` or `1.35.1-eks-abc`. */
export function minorVersionOf(text: string): number | undefined {
  const [, minor] = /^v?1\.(0|[1-9]\d{0,2})(?:\.\d+)?(?:[-+][\w.+-]*)?$/.exec(text) ?? [];
  return minor === undefined ? undefined : Number(minor);
}
