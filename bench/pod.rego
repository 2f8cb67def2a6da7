package system

# OPA's quickest form of examples/container-defaults for a new Pod: at most two operations for a container,
# with the JSON written out wherever it is constant. It gives no warnings and no audit annotation.
main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {
		"uid": input.request.uid,
		"allowed": true,
		"patchType": "JSONPatch",
		"patch": base64.encode(sprintf("[%s]", [concat(",", array.concat(security, requests))])),
	},
} if {
	containers := input.request.object.spec.containers
	security := [sprintf(`{"op":"add","path":"/spec/containers/%d/securityContext","value":%s}`, [i, hardened(container)]) |
		container := containers[i]
	]
	requests := [sprintf(`{"op":"add","path":"/spec/containers/%d/resources","value":%s}`, [i, value]) |
		value := requested(object.get(containers[i], "resources", {}))
	]
}

hardened(container) := json.marshal(object.union(given, {
	"privileged": false,
	"allowPrivilegeEscalation": false,
	"runAsNonRoot": true,
	"seccompProfile": {"type": object.get(given, ["seccompProfile", "type"], "RuntimeDefault")},
	"capabilities": {"drop": with_all(object.get(given, ["capabilities", "drop"], []))},
})) if {
	given := container.securityContext
} else := `{"privileged":false,"allowPrivilegeEscalation":false,"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"},"capabilities":{"drop":["ALL"]}}`

with_all(dropped) := dropped if {
	"ALL" in dropped
} else := array.concat(dropped, ["ALL"])

requested(resources) := `{"requests":{"cpu":"100m","memory":"128Mi"}}` if {
	resources == {}
} else := json.marshal(object.union({"requests": missing}, resources)) if {
	missing := object.remove({"cpu": "100m", "memory": "128Mi"}, object.get(resources, "limits", {}))
	missing != {}
}
