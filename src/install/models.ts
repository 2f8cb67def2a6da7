import type * as k8s from '@kubernetes/client-node';

/** The model of each kind that an install prints. */
interface Models {
  APIService: k8s.V1APIService;
  Certificate: Certificate;
  ClusterRole: k8s.V1ClusterRole;
  ClusterRoleBinding: k8s.V1ClusterRoleBinding;
  ConfigMap: k8s.V1ConfigMap;
  CustomResourceDefinition: CustomResourceDefinition;
  Deployment: k8s.V1Deployment;
  Issuer: Issuer;
  // The client library has no `v1` models for these two kinds. `v1beta1` has the same fields.
  MutatingAdmissionPolicy: k8s.V1beta1MutatingAdmissionPolicy;
  MutatingAdmissionPolicyBinding: k8s.V1beta1MutatingAdmissionPolicyBinding;
  MutatingWebhookConfiguration: k8s.V1MutatingWebhookConfiguration;
  Namespace: k8s.V1Namespace;
  PodDisruptionBudget: k8s.V1PodDisruptionBudget;
  Role: k8s.V1Role;
  RoleBinding: k8s.V1RoleBinding;
  Secret: k8s.V1Secret;
  Service: k8s.V1Service;
  ServiceAccount: k8s.V1ServiceAccount;
  ServiceMonitor: ServiceMonitor;
  StatefulSet: k8s.V1StatefulSet;
  ValidatingAdmissionPolicy: k8s.V1ValidatingAdmissionPolicy;
  ValidatingAdmissionPolicyBinding: k8s.V1ValidatingAdmissionPolicyBinding;
  ValidatingWebhookConfiguration: k8s.V1ValidatingWebhookConfiguration;
}

/** A kind that an install prints. */
export type ManifestKind = keyof Models;

/** The fields of a kind beside `apiVersion`, `kind` and `metadata`. */
export type ManifestBody<Kind extends ManifestKind> = {
  [Each in Kind]: Omit<Models[Each], keyof k8s.KubernetesObject>;
}[Kind];

/** The client's model of a schema renames keys such as `x-kubernetes-preserve-unknown-fields`, so it is left untyped. */
interface CustomResourceDefinition extends k8s.KubernetesObject {
  spec: Omit<k8s.V1CustomResourceDefinitionSpec, 'versions'> & {
    versions: (Omit<k8s.V1CustomResourceDefinitionVersion, 'schema'> & {
      schema: { openAPIV3Schema: object };
    })[];
  };
}

// The client has no models of custom resources. These have only the fields that an install sets.

interface Issuer extends k8s.KubernetesObject {
  spec: { selfSigned: Record<string, never> } | { ca: { secretName: string } };
}

interface Certificate extends k8s.KubernetesObject {
  spec: {
    isCA?: boolean;
    commonName?: string;
    duration?: string;
    dnsNames?: string[];
    ipAddresses?: string[];
    privateKey: { algorithm: 'ECDSA'; size: number; rotationPolicy: 'Never' | 'Always' };
    secretName: string;
    issuerRef: { name: string };
  };
}

interface ServiceMonitor extends k8s.KubernetesObject {
  spec: { selector: k8s.V1LabelSelector; endpoints: { port: string; path: string }[] };
}
