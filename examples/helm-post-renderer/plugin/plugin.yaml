# For Helm 4, whose post-renderers are plugins. --post-renderer-args adds flags, such as --rules.
apiVersion: v1
type: postrenderer/v1
name: kube-usher
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: ${HELM_PLUGIN_DIR}/run.sh
