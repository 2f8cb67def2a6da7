apiVersion: v2
name: kube-usher
description: The kube-usher admission webhook, which takes its rules from RuleSets in the cluster
version: "0.1.0"
appVersion: "0.1.0"
kubeVersion: ">=1.30.0-0"
