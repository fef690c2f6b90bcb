apiVersion: v2
name: redisha
description: An operator for Redis master-replica-sentinel groups
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
