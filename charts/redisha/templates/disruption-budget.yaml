apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "redisha.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "redisha.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "redisha.selector" . | nindent 6 }}
