apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: cronjobs.batch.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        resources:
          - cronjobs
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // pod-security-host
          [
            object.spec.jobTemplate.spec.template.spec.?hostNetwork, object.spec.jobTemplate.spec.template.spec.?hostPID,
            object.spec.jobTemplate.spec.template.spec.?hostIPC, object.spec.jobTemplate.spec.template.spec.?securityContext.?windowsOptions.?hostProcess,
            object.spec.jobTemplate.spec.template.spec.?containers, object.spec.jobTemplate.spec.template.spec.?initContainers,
            object.spec.jobTemplate.spec.template.spec.?securityContext.?sysctls] !=
          [
            oldObject.spec.jobTemplate.spec.template.spec.?hostNetwork, oldObject.spec.jobTemplate.spec.template.spec.?hostPID,
            oldObject.spec.jobTemplate.spec.template.spec.?hostIPC, oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?windowsOptions.?hostProcess,
            oldObject.spec.jobTemplate.spec.template.spec.?containers, oldObject.spec.jobTemplate.spec.template.spec.?initContainers,
            oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?sysctls] ||
          // pod-security-privileges
          [
            object.spec.jobTemplate.spec.template.spec.?containers, object.spec.jobTemplate.spec.template.spec.?initContainers,
            object.spec.jobTemplate.spec.template.spec.?os.?name, object.spec.jobTemplate.spec.template.spec.?securityContext.?runAsUser,
            object.spec.jobTemplate.spec.template.spec.?securityContext.?runAsNonRoot] !=
          [
            oldObject.spec.jobTemplate.spec.template.spec.?containers, oldObject.spec.jobTemplate.spec.template.spec.?initContainers,
            oldObject.spec.jobTemplate.spec.template.spec.?os.?name, oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?runAsUser,
            oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?runAsNonRoot] ||
          // pod-security-profiles
          [
            object.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.?type, object.spec.jobTemplate.spec.template.spec.?containers,
            object.spec.jobTemplate.spec.template.spec.?initContainers, object.spec.jobTemplate.spec.template.spec.?os.?name,
            object.spec.jobTemplate.spec.template.spec.?securityContext.?appArmorProfile.?type,
            object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?type,
            object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?user,
            object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?role] !=
          [
            oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.?type, oldObject.spec.jobTemplate.spec.template.spec.?containers,
            oldObject.spec.jobTemplate.spec.template.spec.?initContainers, oldObject.spec.jobTemplate.spec.template.spec.?os.?name,
            oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?appArmorProfile.?type,
            oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?type,
            oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?user,
            oldObject.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?role] ||
          // pod-security-volumes
          [object.spec.jobTemplate.spec.template.spec.?volumes] != [oldObject.spec.jobTemplate.spec.template.spec.?volumes]
      - name: has-work
        expression: |-
          (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
           !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
          (
            // pod-security-host
            object.spec.jobTemplate.spec.template.spec.?hostNetwork == optional.of(true) ||
            object.spec.jobTemplate.spec.template.spec.?hostPID == optional.of(true) ||
            object.spec.jobTemplate.spec.template.spec.?hostIPC == optional.of(true) ||
            object.spec.jobTemplate.spec.template.spec.?securityContext.?windowsOptions.?hostProcess == optional.of(true) ||
            [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
            object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
              size(containers) > 50 ||
              containers.exists(container,
                container.?securityContext.?windowsOptions.?hostProcess == optional.of(true) ||
                [container.?ports.orValue([])].exists(ports,
                  size(ports) > 200 || ports.exists(port, port.?hostPort.hasValue() && port.?hostPort != optional.of(0))))) ||
            [object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []]
              .exists(containers,
                size(containers) > 200 ||
                containers.exists(container,
                  [
                    ["livenessProbe", "httpGet"], ["livenessProbe", "tcpSocket"], ["readinessProbe", "httpGet"], ["readinessProbe", "tcpSocket"],
                    ["startupProbe", "httpGet"], ["startupProbe", "tcpSocket"]].exists(row,
                    container[?row[0]][?row[1]].?host.hasValue() && container[?row[0]][?row[1]].?host != optional.of("")) ||
                  (container.?lifecycle.?postStart.?httpGet.?host.hasValue() && container.?lifecycle.?postStart.?httpGet.?host != optional.of("")) ||
                  (container.?lifecycle.?postStart.?tcpSocket.?host.hasValue() && container.?lifecycle.?postStart.?tcpSocket.?host != optional.of("")) ||
                  (container.?lifecycle.?preStop.?httpGet.?host.hasValue() && container.?lifecycle.?preStop.?httpGet.?host != optional.of("")) ||
                  (container.?lifecycle.?preStop.?tcpSocket.?host.hasValue() && container.?lifecycle.?preStop.?tcpSocket.?host != optional.of("")))) ||
            [object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
              size(containers) > 200 ||
              containers.exists(container,
                [
                  ["livenessProbe", "httpGet"], ["livenessProbe", "tcpSocket"], ["readinessProbe", "httpGet"], ["readinessProbe", "tcpSocket"],
                  ["startupProbe", "httpGet"], ["startupProbe", "tcpSocket"]].exists(row,
                  container[?row[0]][?row[1]].?host.hasValue() && container[?row[0]][?row[1]].?host != optional.of("") &&
                  container.?restartPolicy == optional.of("Always")) ||
                (container.?lifecycle.?postStart.?httpGet.?host.hasValue() && container.?lifecycle.?postStart.?httpGet.?host != optional.of("") &&
                 container.?restartPolicy == optional.of("Always")) ||
                (container.?lifecycle.?postStart.?tcpSocket.?host.hasValue() && container.?lifecycle.?postStart.?tcpSocket.?host != optional.of("") &&
                 container.?restartPolicy == optional.of("Always")) ||
                (container.?lifecycle.?preStop.?httpGet.?host.hasValue() && container.?lifecycle.?preStop.?httpGet.?host != optional.of("") &&
                 container.?restartPolicy == optional.of("Always")) ||
                (container.?lifecycle.?preStop.?tcpSocket.?host.hasValue() && container.?lifecycle.?preStop.?tcpSocket.?host != optional.of("") &&
                 container.?restartPolicy == optional.of("Always")))) ||
            [object.spec.jobTemplate.spec.template.spec.?securityContext.?sysctls.orValue([])].exists(sysctls,
              size(sysctls) > 200 ||
              sysctls.exists(sysctl,
                !(sysctl.?name.orValue(dyn(null)) in
                 [
                   "kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports", "net.ipv4.ip_unprivileged_port_start",
                   "net.ipv4.ping_group_range", "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes",
                   "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_rmem", "net.ipv4.tcp_syncookies", "net.ipv4.tcp_wmem"]))) ||
            // pod-security-privileges
            [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
            object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
              size(containers) > 50 ||
              containers.exists(container,
                container.?securityContext.?privileged == optional.of(true) ||
                (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) &&
                 object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows")) ||
                ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                  !container.?securityContext.?capabilities.?drop.orValue([]).exists(element, element == "ALL")) &&
                 object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows")) ||
                (container.?securityContext.?procMount.hasValue() && container.?securityContext.?procMount != optional.of("Default")) ||
                container.?securityContext.?runAsUser == optional.of(0) ||
                container.?securityContext.?runAsNonRoot == optional.of(false) ||
                (!container.?securityContext.?runAsNonRoot.hasValue() &&
                 object.spec.jobTemplate.spec.template.spec.?securityContext.?runAsNonRoot != optional.of(true)) ||
                [container.?securityContext.?capabilities.?add.orValue([])].exists(elements,
                  size(elements) > 200 ||
                  elements.exists(element, element != "NET_BIND_SERVICE" && object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows"))))) ||
            object.spec.jobTemplate.spec.template.spec.?securityContext.?runAsUser == optional.of(0) ||
            object.spec.jobTemplate.spec.template.spec.?securityContext.?runAsNonRoot == optional.of(false) ||
            // pod-security-profiles
            (object.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
             !(object.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
            (object.spec.jobTemplate.spec.template.spec.?securityContext.?appArmorProfile.?type.hasValue() &&
             !(object.spec.jobTemplate.spec.template.spec.?securityContext.?appArmorProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
            [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
            object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
              size(containers) > 200 ||
              containers.exists(container,
                (container.?securityContext.?seccompProfile.?type.hasValue() &&
                 !(container.?securityContext.?seccompProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
                (container.?securityContext.?appArmorProfile.?type.hasValue() &&
                 !(container.?securityContext.?appArmorProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
                (!container.?securityContext.?seccompProfile.?type.hasValue() && object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows") &&
                 !object.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue()) ||
                (container.?securityContext.?seLinuxOptions.?type.hasValue() &&
                 !(container.?securityContext.?seLinuxOptions.?type.orValue(dyn(null)) in
                  ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"])) ||
                (container.?securityContext.?seLinuxOptions.?user.hasValue() && container.?securityContext.?seLinuxOptions.?user != optional.of("")) ||
                (container.?securityContext.?seLinuxOptions.?role.hasValue() && container.?securityContext.?seLinuxOptions.?role != optional.of("")))) ||
            (object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?type.hasValue() &&
             !(object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?type.orValue(dyn(null)) in
              ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"])) ||
            (object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?user.hasValue() &&
             object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?user != optional.of("")) ||
            (object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?role.hasValue() &&
             object.spec.jobTemplate.spec.template.spec.?securityContext.?seLinuxOptions.?role != optional.of("")) ||
            // pod-security-volumes
            [object.spec.jobTemplate.spec.template.spec.?volumes.orValue([])].exists(volumes,
              size(volumes) > 200 ||
              volumes.exists(volume,
                !volume.?configMap.hasValue() && !volume.?csi.hasValue() && !volume.?downwardAPI.hasValue() && !volume.?emptyDir.hasValue() &&
                !volume.?ephemeral.hasValue() && !volume.?image.hasValue() && !volume.?persistentVolumeClaim.hasValue() && !volume.?projected.hasValue() &&
                !volume.?secret.hasValue())))
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: workloads.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - daemonsets
          - deployments
          - statefulsets
        operations:
          - CREATE
          - UPDATE
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        resources:
          - jobs
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // pod-security-host
          [
            object.spec.template.spec.?hostNetwork, object.spec.template.spec.?hostPID, object.spec.template.spec.?hostIPC,
            object.spec.template.spec.?securityContext.?windowsOptions.?hostProcess, object.spec.template.spec.?containers,
            object.spec.template.spec.?initContainers, object.spec.template.spec.?securityContext.?sysctls] !=
          [
            oldObject.spec.template.spec.?hostNetwork, oldObject.spec.template.spec.?hostPID, oldObject.spec.template.spec.?hostIPC,
            oldObject.spec.template.spec.?securityContext.?windowsOptions.?hostProcess, oldObject.spec.template.spec.?containers,
            oldObject.spec.template.spec.?initContainers, oldObject.spec.template.spec.?securityContext.?sysctls] ||
          // pod-security-privileges
          [
            object.spec.template.spec.?containers, object.spec.template.spec.?initContainers, object.spec.template.spec.?os.?name,
            object.spec.template.spec.?securityContext.?runAsUser, object.spec.template.spec.?securityContext.?runAsNonRoot] !=
          [
            oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers, oldObject.spec.template.spec.?os.?name,
            oldObject.spec.template.spec.?securityContext.?runAsUser, oldObject.spec.template.spec.?securityContext.?runAsNonRoot] ||
          // pod-security-profiles
          [
            object.spec.template.spec.?securityContext.?seccompProfile.?type, object.spec.template.spec.?containers, object.spec.template.spec.?initContainers,
            object.spec.template.spec.?os.?name, object.spec.template.spec.?securityContext.?appArmorProfile.?type,
            object.spec.template.spec.?securityContext.?seLinuxOptions.?type, object.spec.template.spec.?securityContext.?seLinuxOptions.?user,
            object.spec.template.spec.?securityContext.?seLinuxOptions.?role] !=
          [
            oldObject.spec.template.spec.?securityContext.?seccompProfile.?type, oldObject.spec.template.spec.?containers,
            oldObject.spec.template.spec.?initContainers, oldObject.spec.template.spec.?os.?name,
            oldObject.spec.template.spec.?securityContext.?appArmorProfile.?type, oldObject.spec.template.spec.?securityContext.?seLinuxOptions.?type,
            oldObject.spec.template.spec.?securityContext.?seLinuxOptions.?user, oldObject.spec.template.spec.?securityContext.?seLinuxOptions.?role] ||
          // pod-security-volumes
          [object.spec.template.spec.?volumes] != [oldObject.spec.template.spec.?volumes]
      - name: has-work
        expression: |-
          (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
           !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
          (
            // pod-security-host
            object.spec.template.spec.?hostNetwork == optional.of(true) ||
            object.spec.template.spec.?hostPID == optional.of(true) ||
            object.spec.template.spec.?hostIPC == optional.of(true) ||
            object.spec.template.spec.?securityContext.?windowsOptions.?hostProcess == optional.of(true) ||
            [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
            object.spec.template.spec.?initContainers.orValue([])].exists(containers,
              size(containers) > 50 ||
              containers.exists(container,
                container.?securityContext.?windowsOptions.?hostProcess == optional.of(true) ||
                [container.?ports.orValue([])].exists(ports,
                  size(ports) > 200 || ports.exists(port, port.?hostPort.hasValue() && port.?hostPort != optional.of(0))))) ||
            [object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []].exists(containers,
              size(containers) > 200 ||
              containers.exists(container,
                [
                  ["livenessProbe", "httpGet"], ["livenessProbe", "tcpSocket"], ["readinessProbe", "httpGet"], ["readinessProbe", "tcpSocket"],
                  ["startupProbe", "httpGet"], ["startupProbe", "tcpSocket"]].exists(row,
                  container[?row[0]][?row[1]].?host.hasValue() && container[?row[0]][?row[1]].?host != optional.of("")) ||
                (container.?lifecycle.?postStart.?httpGet.?host.hasValue() && container.?lifecycle.?postStart.?httpGet.?host != optional.of("")) ||
                (container.?lifecycle.?postStart.?tcpSocket.?host.hasValue() && container.?lifecycle.?postStart.?tcpSocket.?host != optional.of("")) ||
                (container.?lifecycle.?preStop.?httpGet.?host.hasValue() && container.?lifecycle.?preStop.?httpGet.?host != optional.of("")) ||
                (container.?lifecycle.?preStop.?tcpSocket.?host.hasValue() && container.?lifecycle.?preStop.?tcpSocket.?host != optional.of("")))) ||
            [object.spec.template.spec.?initContainers.orValue([])].exists(containers,
              size(containers) > 200 ||
              containers.exists(container,
                [
                  ["livenessProbe", "httpGet"], ["livenessProbe", "tcpSocket"], ["readinessProbe", "httpGet"], ["readinessProbe", "tcpSocket"],
                  ["startupProbe", "httpGet"], ["startupProbe", "tcpSocket"]].exists(row,
                  container[?row[0]][?row[1]].?host.hasValue() && container[?row[0]][?row[1]].?host != optional.of("") &&
                  container.?restartPolicy == optional.of("Always")) ||
                (container.?lifecycle.?postStart.?httpGet.?host.hasValue() && container.?lifecycle.?postStart.?httpGet.?host != optional.of("") &&
                 container.?restartPolicy == optional.of("Always")) ||
                (container.?lifecycle.?postStart.?tcpSocket.?host.hasValue() && container.?lifecycle.?postStart.?tcpSocket.?host != optional.of("") &&
                 container.?restartPolicy == optional.of("Always")) ||
                (container.?lifecycle.?preStop.?httpGet.?host.hasValue() && container.?lifecycle.?preStop.?httpGet.?host != optional.of("") &&
                 container.?restartPolicy == optional.of("Always")) ||
                (container.?lifecycle.?preStop.?tcpSocket.?host.hasValue() && container.?lifecycle.?preStop.?tcpSocket.?host != optional.of("") &&
                 container.?restartPolicy == optional.of("Always")))) ||
            [object.spec.template.spec.?securityContext.?sysctls.orValue([])].exists(sysctls,
              size(sysctls) > 200 ||
              sysctls.exists(sysctl,
                !(sysctl.?name.orValue(dyn(null)) in
                 [
                   "kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports", "net.ipv4.ip_unprivileged_port_start",
                   "net.ipv4.ping_group_range", "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes",
                   "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_rmem", "net.ipv4.tcp_syncookies", "net.ipv4.tcp_wmem"]))) ||
            // pod-security-privileges
            [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
            object.spec.template.spec.?initContainers.orValue([])].exists(containers,
              size(containers) > 50 ||
              containers.exists(container,
                container.?securityContext.?privileged == optional.of(true) ||
                (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows")) ||
                ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                  !container.?securityContext.?capabilities.?drop.orValue([]).exists(element, element == "ALL")) &&
                 object.spec.template.spec.?os.?name != optional.of("windows")) ||
                (container.?securityContext.?procMount.hasValue() && container.?securityContext.?procMount != optional.of("Default")) ||
                container.?securityContext.?runAsUser == optional.of(0) ||
                container.?securityContext.?runAsNonRoot == optional.of(false) ||
                (!container.?securityContext.?runAsNonRoot.hasValue() && object.spec.template.spec.?securityContext.?runAsNonRoot != optional.of(true)) ||
                [container.?securityContext.?capabilities.?add.orValue([])].exists(elements,
                  size(elements) > 200 ||
                  elements.exists(element, element != "NET_BIND_SERVICE" && object.spec.template.spec.?os.?name != optional.of("windows"))))) ||
            object.spec.template.spec.?securityContext.?runAsUser == optional.of(0) ||
            object.spec.template.spec.?securityContext.?runAsNonRoot == optional.of(false) ||
            // pod-security-profiles
            (object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
             !(object.spec.template.spec.?securityContext.?seccompProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
            (object.spec.template.spec.?securityContext.?appArmorProfile.?type.hasValue() &&
             !(object.spec.template.spec.?securityContext.?appArmorProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
            [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
            object.spec.template.spec.?initContainers.orValue([])].exists(containers,
              size(containers) > 200 ||
              containers.exists(container,
                (container.?securityContext.?seccompProfile.?type.hasValue() &&
                 !(container.?securityContext.?seccompProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
                (container.?securityContext.?appArmorProfile.?type.hasValue() &&
                 !(container.?securityContext.?appArmorProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
                (!container.?securityContext.?seccompProfile.?type.hasValue() && object.spec.template.spec.?os.?name != optional.of("windows") &&
                 !object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue()) ||
                (container.?securityContext.?seLinuxOptions.?type.hasValue() &&
                 !(container.?securityContext.?seLinuxOptions.?type.orValue(dyn(null)) in
                  ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"])) ||
                (container.?securityContext.?seLinuxOptions.?user.hasValue() && container.?securityContext.?seLinuxOptions.?user != optional.of("")) ||
                (container.?securityContext.?seLinuxOptions.?role.hasValue() && container.?securityContext.?seLinuxOptions.?role != optional.of("")))) ||
            (object.spec.template.spec.?securityContext.?seLinuxOptions.?type.hasValue() &&
             !(object.spec.template.spec.?securityContext.?seLinuxOptions.?type.orValue(dyn(null)) in
              ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"])) ||
            (object.spec.template.spec.?securityContext.?seLinuxOptions.?user.hasValue() &&
             object.spec.template.spec.?securityContext.?seLinuxOptions.?user != optional.of("")) ||
            (object.spec.template.spec.?securityContext.?seLinuxOptions.?role.hasValue() &&
             object.spec.template.spec.?securityContext.?seLinuxOptions.?role != optional.of("")) ||
            // pod-security-volumes
            [object.spec.template.spec.?volumes.orValue([])].exists(volumes,
              size(volumes) > 200 ||
              volumes.exists(volume,
                !volume.?configMap.hasValue() && !volume.?csi.hasValue() && !volume.?downwardAPI.hasValue() && !volume.?emptyDir.hasValue() &&
                !volume.?ephemeral.hasValue() && !volume.?image.hasValue() && !volume.?persistentVolumeClaim.hasValue() && !volume.?projected.hasValue() &&
                !volume.?secret.hasValue())))
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: pods.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - pods
          - pods/ephemeralcontainers
          - pods/resize
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // pod-security-host
          [
            object.spec.?hostNetwork, object.spec.?hostPID, object.spec.?hostIPC, object.spec.?securityContext.?windowsOptions.?hostProcess,
            object.spec.?containers, object.spec.?initContainers, object.spec.?ephemeralContainers, object.spec.?securityContext.?sysctls] !=
          [
            oldObject.spec.?hostNetwork, oldObject.spec.?hostPID, oldObject.spec.?hostIPC, oldObject.spec.?securityContext.?windowsOptions.?hostProcess,
            oldObject.spec.?containers, oldObject.spec.?initContainers, oldObject.spec.?ephemeralContainers, oldObject.spec.?securityContext.?sysctls] ||
          // pod-security-privileges
          [
            object.spec.?containers, object.spec.?initContainers, object.spec.?ephemeralContainers, object.spec.?os.?name,
            object.spec.?securityContext.?runAsUser, object.spec.?securityContext.?runAsNonRoot] !=
          [
            oldObject.spec.?containers, oldObject.spec.?initContainers, oldObject.spec.?ephemeralContainers, oldObject.spec.?os.?name,
            oldObject.spec.?securityContext.?runAsUser, oldObject.spec.?securityContext.?runAsNonRoot] ||
          // pod-security-profiles
          [
            object.spec.?securityContext.?seccompProfile.?type, object.spec.?containers, object.spec.?initContainers, object.spec.?ephemeralContainers,
            object.spec.?os.?name, object.spec.?securityContext.?appArmorProfile.?type, object.spec.?securityContext.?seLinuxOptions.?type,
            object.spec.?securityContext.?seLinuxOptions.?user, object.spec.?securityContext.?seLinuxOptions.?role] !=
          [
            oldObject.spec.?securityContext.?seccompProfile.?type, oldObject.spec.?containers, oldObject.spec.?initContainers,
            oldObject.spec.?ephemeralContainers, oldObject.spec.?os.?name, oldObject.spec.?securityContext.?appArmorProfile.?type,
            oldObject.spec.?securityContext.?seLinuxOptions.?type, oldObject.spec.?securityContext.?seLinuxOptions.?user,
            oldObject.spec.?securityContext.?seLinuxOptions.?role] ||
          // pod-security-volumes
          [object.spec.?volumes] != [oldObject.spec.?volumes]
      - name: has-work
        expression: |-
          // pod-security-host
          object.spec.?hostNetwork == optional.of(true) ||
          object.spec.?hostPID == optional.of(true) ||
          object.spec.?hostIPC == optional.of(true) ||
          object.spec.?securityContext.?windowsOptions.?hostProcess == optional.of(true) ||
          [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) +
          object.spec.?initContainers.orValue([]) +
          object.spec.?ephemeralContainers.orValue([])].exists(containers,
            size(containers) > 200 || containers.exists(container, container.?securityContext.?windowsOptions.?hostProcess == optional.of(true))) ||
          [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) + object.spec.?initContainers.orValue([])].exists(containers,
            size(containers) > 50 ||
            containers.exists(container,
              [container.?ports.orValue([])].exists(ports,
                size(ports) > 200 || ports.exists(port, port.?hostPort.hasValue() && port.?hostPort != optional.of(0))))) ||
          [object.spec.?containers.orValue(null) != null ? object.spec.containers : []].exists(containers,
            size(containers) > 200 ||
            containers.exists(container,
              [
                ["livenessProbe", "httpGet"], ["livenessProbe", "tcpSocket"], ["readinessProbe", "httpGet"], ["readinessProbe", "tcpSocket"],
                ["startupProbe", "httpGet"], ["startupProbe", "tcpSocket"]].exists(row,
                container[?row[0]][?row[1]].?host.hasValue() && container[?row[0]][?row[1]].?host != optional.of("")) ||
              (container.?lifecycle.?postStart.?httpGet.?host.hasValue() && container.?lifecycle.?postStart.?httpGet.?host != optional.of("")) ||
              (container.?lifecycle.?postStart.?tcpSocket.?host.hasValue() && container.?lifecycle.?postStart.?tcpSocket.?host != optional.of("")) ||
              (container.?lifecycle.?preStop.?httpGet.?host.hasValue() && container.?lifecycle.?preStop.?httpGet.?host != optional.of("")) ||
              (container.?lifecycle.?preStop.?tcpSocket.?host.hasValue() && container.?lifecycle.?preStop.?tcpSocket.?host != optional.of("")))) ||
          [object.spec.?initContainers.orValue([])].exists(containers,
            size(containers) > 200 ||
            containers.exists(container,
              [
                ["livenessProbe", "httpGet"], ["livenessProbe", "tcpSocket"], ["readinessProbe", "httpGet"], ["readinessProbe", "tcpSocket"],
                ["startupProbe", "httpGet"], ["startupProbe", "tcpSocket"]].exists(row,
                container[?row[0]][?row[1]].?host.hasValue() && container[?row[0]][?row[1]].?host != optional.of("") &&
                container.?restartPolicy == optional.of("Always")) ||
              (container.?lifecycle.?postStart.?httpGet.?host.hasValue() && container.?lifecycle.?postStart.?httpGet.?host != optional.of("") &&
               container.?restartPolicy == optional.of("Always")) ||
              (container.?lifecycle.?postStart.?tcpSocket.?host.hasValue() && container.?lifecycle.?postStart.?tcpSocket.?host != optional.of("") &&
               container.?restartPolicy == optional.of("Always")) ||
              (container.?lifecycle.?preStop.?httpGet.?host.hasValue() && container.?lifecycle.?preStop.?httpGet.?host != optional.of("") &&
               container.?restartPolicy == optional.of("Always")) ||
              (container.?lifecycle.?preStop.?tcpSocket.?host.hasValue() && container.?lifecycle.?preStop.?tcpSocket.?host != optional.of("") &&
               container.?restartPolicy == optional.of("Always")))) ||
          [object.spec.?securityContext.?sysctls.orValue([])].exists(sysctls,
            size(sysctls) > 200 ||
            sysctls.exists(sysctl,
              !(sysctl.?name.orValue(dyn(null)) in
               [
                 "kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports", "net.ipv4.ip_unprivileged_port_start",
                 "net.ipv4.ping_group_range", "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes",
                 "net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_rmem", "net.ipv4.tcp_syncookies", "net.ipv4.tcp_wmem"]))) ||
          // pod-security-privileges
          [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) +
          object.spec.?initContainers.orValue([]) +
          object.spec.?ephemeralContainers.orValue([])].exists(containers,
            size(containers) > 50 ||
            containers.exists(container,
              container.?securityContext.?privileged == optional.of(true) ||
              (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.?os.?name != optional.of("windows")) ||
              ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                !container.?securityContext.?capabilities.?drop.orValue([]).exists(element, element == "ALL")) &&
               object.spec.?os.?name != optional.of("windows")) ||
              (container.?securityContext.?procMount.hasValue() && container.?securityContext.?procMount != optional.of("Default")) ||
              container.?securityContext.?runAsUser == optional.of(0) ||
              container.?securityContext.?runAsNonRoot == optional.of(false) ||
              (!container.?securityContext.?runAsNonRoot.hasValue() && object.spec.?securityContext.?runAsNonRoot != optional.of(true)) ||
              [container.?securityContext.?capabilities.?add.orValue([])].exists(elements,
                size(elements) > 200 || elements.exists(element, element != "NET_BIND_SERVICE" && object.spec.?os.?name != optional.of("windows"))))) ||
          object.spec.?securityContext.?runAsUser == optional.of(0) ||
          object.spec.?securityContext.?runAsNonRoot == optional.of(false) ||
          // pod-security-profiles
          (object.spec.?securityContext.?seccompProfile.?type.hasValue() &&
           !(object.spec.?securityContext.?seccompProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
          (object.spec.?securityContext.?appArmorProfile.?type.hasValue() &&
           !(object.spec.?securityContext.?appArmorProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
          [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) +
          object.spec.?initContainers.orValue([]) +
          object.spec.?ephemeralContainers.orValue([])].exists(containers,
            size(containers) > 200 ||
            containers.exists(container,
              (container.?securityContext.?seccompProfile.?type.hasValue() &&
               !(container.?securityContext.?seccompProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
              (container.?securityContext.?appArmorProfile.?type.hasValue() &&
               !(container.?securityContext.?appArmorProfile.?type.orValue(dyn(null)) in ["RuntimeDefault", "Localhost"])) ||
              (!container.?securityContext.?seccompProfile.?type.hasValue() && object.spec.?os.?name != optional.of("windows") &&
               !object.spec.?securityContext.?seccompProfile.?type.hasValue()) ||
              (container.?securityContext.?seLinuxOptions.?type.hasValue() &&
               !(container.?securityContext.?seLinuxOptions.?type.orValue(dyn(null)) in
                ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"])) ||
              (container.?securityContext.?seLinuxOptions.?user.hasValue() && container.?securityContext.?seLinuxOptions.?user != optional.of("")) ||
              (container.?securityContext.?seLinuxOptions.?role.hasValue() && container.?securityContext.?seLinuxOptions.?role != optional.of("")))) ||
          (object.spec.?securityContext.?seLinuxOptions.?type.hasValue() &&
           !(object.spec.?securityContext.?seLinuxOptions.?type.orValue(dyn(null)) in
            ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"])) ||
          (object.spec.?securityContext.?seLinuxOptions.?user.hasValue() && object.spec.?securityContext.?seLinuxOptions.?user != optional.of("")) ||
          (object.spec.?securityContext.?seLinuxOptions.?role.hasValue() && object.spec.?securityContext.?seLinuxOptions.?role != optional.of("")) ||
          // pod-security-volumes
          [object.spec.?volumes.orValue([])].exists(volumes,
            size(volumes) > 200 ||
            volumes.exists(volume,
              !volume.?configMap.hasValue() && !volume.?csi.hasValue() && !volume.?downwardAPI.hasValue() && !volume.?emptyDir.hasValue() &&
              !volume.?ephemeral.hasValue() && !volume.?image.hasValue() && !volume.?persistentVolumeClaim.hasValue() && !volume.?projected.hasValue() &&
              !volume.?secret.hasValue()))
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
