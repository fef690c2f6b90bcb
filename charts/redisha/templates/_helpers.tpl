{{- define "redisha.name" -}}
{{ printf "%s-operator" .Release.Name | trunc 63 }}
{{- end }}

{{- define "redisha.selector" -}}
app.kubernetes.io/name: redisha-operator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "redisha.labels" -}}
{{ include "redisha.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Gives the operator the role of this kind and suffix: in one namespace, or in all if none is named. */}}
{{- define "redisha.binding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if .namespace }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
metadata:
  name: {{ include "redisha.name" .root }}{{ .suffix }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {{- include "redisha.labels" .root | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ include "redisha.name" .root }}{{ .suffix }}
subjects:
  - kind: ServiceAccount
    name: {{ include "redisha.name" .root }}
    namespace: {{ .root.Release.Namespace }}
{{- end }}
