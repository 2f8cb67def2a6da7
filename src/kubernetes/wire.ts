import type * as k8s from '@kubernetes/client-node';
import type { JsonMap } from '../base/json.js';

/**
 * The raw JSON form of a @kubernetes/client-node model. Times are strings, and any field may be absent or null, since
 * Go emits both even for fields that the model requires. A field that the model renames, such as `_continue`, is never
 * present under that name.
 */
type Wire<Model> = unknown extends Model
  ? JsonMap
  : Model extends Date
    ? string
    : Model extends (infer Item)[]
      ? Wire<Item>[]
      : Model extends object
        ? string extends keyof Model
          ? Record<string, Wire<Model[keyof Model]> | null>
          : { [Key in keyof Model]?: Wire<Required<Model>[Key]> | null }
        : Model;

// Use these types only for objects that the API server has validated. Responses are not checked against them.

export type ApiGroup = Wire<k8s.V1APIGroup>;
export type ApiGroupList = Wire<k8s.V1APIGroupList>;
export type ApiService = Wire<k8s.V1APIService>;
export type ConfigMap = Wire<k8s.V1ConfigMap>;
export type Condition = Wire<k8s.V1Condition>;
export type Lease = Wire<k8s.V1Lease>;
export type Namespace = Wire<k8s.V1Namespace>;
export type NamespaceList = Wire<k8s.V1NamespaceList>;
export type Pod = Wire<k8s.V1Pod>;
export type PolicyBinding = Wire<k8s.V1ValidatingAdmissionPolicyBinding>;
export type Secret = Wire<k8s.V1Secret>;
export type Service = Wire<k8s.V1Service>;
export type SubjectAccessReview = Wire<k8s.V1SubjectAccessReview>;
export type TokenReview = Wire<k8s.V1TokenReview>;
export type WebhookRule = Wire<k8s.V1RuleWithOperations>;

/** A Role or a ClusterRole. */
export type Role = Wire<k8s.V1Role>;
/** A RoleBinding or a ClusterRoleBinding. */
export type RoleBinding = Wire<k8s.V1RoleBinding>;
/** A mutating or validating webhook. They have the same fields, except for `reinvocationPolicy`. */
export type Webhook = Wire<k8s.V1MutatingWebhook>;
/** A MutatingWebhookConfiguration or a ValidatingWebhookConfiguration. */
export type WebhookConfiguration = Wire<k8s.V1MutatingWebhookConfiguration>;
/** The `data` of a ConfigMap. */
export type ConfigMapData = NonNullable<ConfigMap['data']>;
