#!/bin/sh
# kustomize runs this with no arguments, and sends the objects and the rules on standard input.
exec kube-usher mutate -
