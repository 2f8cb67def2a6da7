# Denies what the `restricted` level of Kubernetes 1.34's Pod Security Standards denies:
# https://kubernetes.io/docs/concepts/security/pod-security-standards/
#
# Pod Security admission only warns of a workload, and then refuses its Pods. These rules deny the workload itself, and a
# copy of them can `exclude` one workload, or leave out one test.
#
# What rules cannot express:
# - The old AppArmor annotations, container.apparmor.security.beta.kubernetes.io/NAME, since a key in a path takes no wildcard.
#   The API server copies a Pod's into the field that is tested below. So a workload with one is accepted, and its Pods are not.
# - Exemptions by RuntimeClass, and a level that is pinned to an older version of Kubernetes.
# - Judging all of an old Pod when it gets a new image or an ephemeral container. Only what an update brings is denied.
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: { name: pod-security }
rules:
  - name: pod-security-host
    description: A pod must not share or reach into its node.
    match: [workloads]
    require:
      fields:
        - { field: $pod.spec.hostNetwork, operator: NotIn, values: [true] }
        - { field: $pod.spec.hostPID, operator: NotIn, values: [true] }
        - { field: $pod.spec.hostIPC, operator: NotIn, values: [true] }
        - { field: $pod.spec.securityContext.windowsOptions.hostProcess, operator: NotIn, values: [true] }
        - { field: $container.securityContext.windowsOptions.hostProcess, operator: NotIn, values: [true] }
        - { field: '$container.ports[*].hostPort', operator: In, values: [0], optional: true }
        - { field: $container.livenessProbe.httpGet.host, operator: In, values: [''], optional: true }
        - { field: $container.livenessProbe.tcpSocket.host, operator: In, values: [''], optional: true }
        - { field: $container.readinessProbe.httpGet.host, operator: In, values: [''], optional: true }
        - { field: $container.readinessProbe.tcpSocket.host, operator: In, values: [''], optional: true }
        - { field: $container.startupProbe.httpGet.host, operator: In, values: [''], optional: true }
        - { field: $container.startupProbe.tcpSocket.host, operator: In, values: [''], optional: true }
        - { field: $container.lifecycle.postStart.httpGet.host, operator: In, values: [''], optional: true }
        - { field: $container.lifecycle.postStart.tcpSocket.host, operator: In, values: [''], optional: true }
        - { field: $container.lifecycle.preStop.httpGet.host, operator: In, values: [''], optional: true }
        - { field: $container.lifecycle.preStop.tcpSocket.host, operator: In, values: [''], optional: true }
        - field: '$pod.spec.securityContext.sysctls[*].name'
          operator: In
          values:
            - kernel.shm_rmid_forced
            - net.ipv4.ip_local_port_range
            - net.ipv4.ip_local_reserved_ports
            - net.ipv4.ip_unprivileged_port_start
            - net.ipv4.ping_group_range
            - net.ipv4.tcp_fin_timeout
            - net.ipv4.tcp_keepalive_intvl
            - net.ipv4.tcp_keepalive_probes
            - net.ipv4.tcp_keepalive_time
            - net.ipv4.tcp_rmem
            - net.ipv4.tcp_syncookies
            - net.ipv4.tcp_wmem

  - name: pod-security-volumes
    description: A volume must be a configMap, csi, downwardAPI, emptyDir, ephemeral, image, persistentVolumeClaim, projected or secret.
    match: [workloads]
    require:
      fields:
        - field: '$pod.spec.volumes[*]'
          operator: DoesNotExist
          when:
            - { field: '$pod.spec.volumes[*].configMap', operator: DoesNotExist }
            - { field: '$pod.spec.volumes[*].csi', operator: DoesNotExist }
            - { field: '$pod.spec.volumes[*].downwardAPI', operator: DoesNotExist }
            - { field: '$pod.spec.volumes[*].emptyDir', operator: DoesNotExist }
            - { field: '$pod.spec.volumes[*].ephemeral', operator: DoesNotExist }
            - { field: '$pod.spec.volumes[*].image', operator: DoesNotExist }
            - { field: '$pod.spec.volumes[*].persistentVolumeClaim', operator: DoesNotExist }
            - { field: '$pod.spec.volumes[*].projected', operator: DoesNotExist }
            - { field: '$pod.spec.volumes[*].secret', operator: DoesNotExist }

  - name: pod-security-privileges
    description: A container runs with no privileges, and not as root.
    match: [workloads]
    require:
      fields:
        - { field: $container.securityContext.privileged, operator: NotIn, values: [true] }
        - field: $container.securityContext.allowPrivilegeEscalation
          operator: In
          values: [false]
          when: [&linux { field: $pod.spec.os.name, operator: NotIn, values: [windows] }]
        - {
            field: $container.securityContext.capabilities.drop,
            operator: Contains,
            values: [ALL],
            when: [*linux],
          }
        - {
            field: '$container.securityContext.capabilities.add[*]',
            operator: In,
            values: [NET_BIND_SERVICE],
            when: [*linux],
          }
        - { field: $container.securityContext.procMount, operator: In, values: [Default], optional: true }
        - { field: $pod.spec.securityContext.runAsUser, operator: NotIn, values: [0] }
        - { field: $container.securityContext.runAsUser, operator: NotIn, values: [0] }
        - { field: $pod.spec.securityContext.runAsNonRoot, operator: NotIn, values: [false] }
        - { field: $container.securityContext.runAsNonRoot, operator: NotIn, values: [false] }
        - field: $container.securityContext.runAsNonRoot
          operator: Exists
          when: [{ field: $pod.spec.securityContext.runAsNonRoot, operator: NotIn, values: [true] }]

  - name: pod-security-profiles
    description: A container is confined by seccomp, and keeps the usual AppArmor and SELinux settings.
    match: [workloads]
    require:
      fields:
        - {
            field: $pod.spec.securityContext.seccompProfile.type,
            operator: In,
            values: &confined [RuntimeDefault, Localhost],
            optional: true,
          }
        - {
            field: $container.securityContext.seccompProfile.type,
            operator: In,
            values: *confined,
            optional: true,
          }
        - field: $container.securityContext.seccompProfile.type
          operator: Exists
          when: [*linux, { field: $pod.spec.securityContext.seccompProfile.type, operator: DoesNotExist }]
        - {
            field: $pod.spec.securityContext.appArmorProfile.type,
            operator: In,
            values: *confined,
            optional: true,
          }
        - {
            field: $container.securityContext.appArmorProfile.type,
            operator: In,
            values: *confined,
            optional: true,
          }
        - field: $pod.spec.securityContext.seLinuxOptions.type
          operator: In
          values: &selinux-types ['', container_t, container_init_t, container_kvm_t, container_engine_t]
          optional: true
        - {
            field: $container.securityContext.seLinuxOptions.type,
            operator: In,
            values: *selinux-types,
            optional: true,
          }
        - { field: $pod.spec.securityContext.seLinuxOptions.user, operator: In, values: [''], optional: true }
        - {
            field: $container.securityContext.seLinuxOptions.user,
            operator: In,
            values: [''],
            optional: true,
          }
        - { field: $pod.spec.securityContext.seLinuxOptions.role, operator: In, values: [''], optional: true }
        - {
            field: $container.securityContext.seLinuxOptions.role,
            operator: In,
            values: [''],
            optional: true,
          }
