apiVersion: v1
kind: Namespace
metadata:
  name: redisha-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
