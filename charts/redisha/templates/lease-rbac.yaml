apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "redisha.name" . }}-lease
  namespace: {{ .Release.Namespace }}
  labels: {{- include "redisha.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "redisha.name" . }}]
    verbs: [get, update, patch]
---
{{ include "redisha.binding" (dict "root" $ "kind" "Role" "suffix" "-lease" "namespace" .Release.Namespace) }}
