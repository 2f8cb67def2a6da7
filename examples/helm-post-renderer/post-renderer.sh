#!/bin/sh
# For Helm 3, which sends the rendered chart on standard input. --post-renderer-args adds flags.
exec kube-usher mutate --rules "$(dirname "$0")/rules.yaml" "$@" -
