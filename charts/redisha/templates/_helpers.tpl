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
