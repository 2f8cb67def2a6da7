package system

# OPA's quickest form of examples/container-defaults for a new Pod: at most two operations for a container and one
# for the Pod, with the JSON written out wherever it is constant. It gives no warnings and no audit annotation.
main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {
		"uid": input.request.uid,
		"allowed": true,
		"patchType": "JSONPatch",
		"patch": base64.encode(sprintf("[%s]", [concat(",", array.concat(array.concat(security, requests), seccomp))])),
	},
} if {
	containers := input.request.object.spec.containers
	security := [sprintf(`{"op":"add","path":"/spec/containers/%d/securityContext","value":%s}`, [i, hardened(container)]) |
		container := containers[i]
	]
	requests := [sprintf(`{"op":"add","path":"/spec/containers/%d/resources","value":%s}`, [i, value]) |
		not input.request.object.spec.resources
		value := requested(object.get(containers[i], "resources", {}))
	]
}

windows if input.request.object.spec.os.name == "windows"

# The API server gives every Pod a securityContext before any webhook.
seccomp := [`{"op":"add","path":"/spec/securityContext/seccompProfile","value":{"type":"RuntimeDefault"}}`] if {
	not windows
	not input.request.object.spec.securityContext.seccompProfile
	not input.request.object.metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]
} else := []

hardened(container) := json.marshal(object.union(object.get(container, "securityContext", {}), {"runAsNonRoot": true})) if {
	windows
} else := `{"privileged":false,"allowPrivilegeEscalation":false,"runAsNonRoot":true,"capabilities":{"drop":["ALL"]}}` if {
	not container.securityContext
	not bidirectional(container)
} else := json.marshal(object.union_n([given, privilege, escalation(given, privilege), {
	"runAsNonRoot": true,
	"capabilities": {"drop": with_all(object.get(given, ["capabilities", "drop"], []))},
}])) if {
	given := object.get(container, "securityContext", {})
	privilege := unprivileged(container)
}

bidirectional(container) if container.volumeMounts[_].mountPropagation == "Bidirectional"

unprivileged(container) := {} if {
	bidirectional(container)
} else := {"privileged": false}

escalation(given, privilege) := {} if {
	privilege == {}
	given.privileged
} else := {} if {
	"CAP_SYS_ADMIN" in given.capabilities.add
} else := {"allowPrivilegeEscalation": false}

with_all(dropped) := dropped if {
	"ALL" in dropped
} else := array.concat(dropped, ["ALL"])

requested(resources) := `{"requests":{"cpu":"100m","memory":"128Mi"}}` if {
	resources == {}
} else := json.marshal(object.union({"requests": missing}, resources)) if {
	missing := object.remove({"cpu": "100m", "memory": "128Mi"}, object.get(resources, "limits", {}))
	missing != {}
}
