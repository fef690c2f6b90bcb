apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "redisha.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "redisha.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "redisha.name" . }}
  labels: {{- include "redisha.labels" . | nindent 4 }}
rules:
  - apiGroups: [redisha.io]
    resources: [redishas]
    verbs: [get, list, watch]
  - apiGroups: [redisha.io]
    resources: [redishas/status, redishabackups/status]
    verbs: [patch]
  # A schedule creates backups, and retention deletes them. Jobs move their snapshots.
  - apiGroups: [redisha.io]
    resources: [redishabackups]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch, create, delete]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [""]
    resources: [services, configmaps]
    verbs: [get, list, watch, create, patch]
  # Patch sets the role label that Services select; delete restarts a pod in a rollout.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, patch, delete]
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]
  # Patch grows a volume; delete gives up one whose node is gone.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list, watch, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, delete]
  # The operator asks for each Secret by name, and can neither list nor delete Secrets. It updates its own two.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, update]
  # List finds why a StatefulSet cannot create a pod.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, list]
{{- range .Values.watchNamespaces | default (list "") }}
---
{{ include "redisha.binding" (dict "root" $ "kind" "ClusterRole" "suffix" "" "namespace" .) }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "redisha.name" . }}-nodes
  labels: {{- include "redisha.labels" . | nindent 4 }}
rules:
  # Read only when a pod is silent, to learn whether its node is gone. Without them no member is replaced.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get]
---
{{ include "redisha.binding" (dict "root" $ "kind" "ClusterRole" "suffix" "-nodes") }}
