#!/bin/sh
# Helm 4 takes empty output for a failure, even from a chart that renders nothing.
echo ---
exec kube-usher mutate "$@" -
