apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "redisha.name" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "redisha.labels" . | nindent 4 }}
spec:
  # There is no leader election, so two operators must never run at once.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {{- include "redisha.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "redisha.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ include "redisha.name" . }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env:
            - name: ENGINE_IMAGE
              value: "{{ .Values.engineImage.repository }}:{{ .Values.engineImage.tag | default .Chart.AppVersion }}"
            - name: ENGINE_IMAGE_PULL_POLICY
              value: {{ .Values.engineImage.pullPolicy | quote }}
            - name: OPERATOR_IMAGE
              value: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
            - name: OPERATOR_IMAGE_PULL_POLICY
              value: {{ .Values.image.pullPolicy | quote }}
            - name: CLUSTER_DOMAIN
              value: {{ .Values.clusterDomain | quote }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
