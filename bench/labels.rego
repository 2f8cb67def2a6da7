package system

# OPA's quickest form of the work: one rule, with the keys and pointers written out.
# Rego has no SHA-224. SHA-256 cut to the same length is the same work.
main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {
		"uid": input.request.uid,
		"allowed": true,
		"patchType": "JSONPatch",
		"patch": base64.encode(json.marshal(patch)),
	},
} if {
	spec := input.request.object.spec
	labels := input.request.object.metadata.labels
	patch := [{"op": "add", "path": path, "value": value} |
		some [field, key, path] in [
			["externalID", "example.com/spec.externalID", "/metadata/labels/example.com~1spec.externalID"],
			["externalName", "example.com/spec.externalName", "/metadata/labels/example.com~1spec.externalName"],
			["brokerName", "example.com/spec.brokerName", "/metadata/labels/example.com~1spec.brokerName"],
			["className", "example.com/spec.className", "/metadata/labels/example.com~1spec.className"],
		]
		value := substring(crypto.sha256(spec[field]), 0, 56)
		not labels[key] == value
	]
}
