# Written by 'make manifests' from charts/redisha.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: redisha-operator
  namespace: redisha-system
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: redisha-operator
      app.kubernetes.io/instance: "redisha"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: redisha-operator
  namespace: redisha-system
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: redisha-operator
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: redisha-operator-nodes
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
rules:
  # Read only when a pod is silent, to learn whether its node is gone. Without them no member is replaced.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: redisha-operator
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: redisha-operator
subjects:
  - kind: ServiceAccount
    name: redisha-operator
    namespace: redisha-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: redisha-operator-nodes
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: redisha-operator-nodes
subjects:
  - kind: ServiceAccount
    name: redisha-operator
    namespace: redisha-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: redisha-operator-lease
  namespace: redisha-system
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [redisha-operator]
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: redisha-operator-lease
  namespace: "redisha-system"
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: redisha-operator-lease
subjects:
  - kind: ServiceAccount
    name: redisha-operator
    namespace: redisha-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: redisha-operator
  namespace: redisha-system
  labels:
    app.kubernetes.io/name: redisha-operator
    app.kubernetes.io/instance: "redisha"
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: redisha-operator
      app.kubernetes.io/instance: "redisha"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: redisha
        app.kubernetes.io/name: redisha-operator
        app.kubernetes.io/version: 0.1.0
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
    spec:
      serviceAccountName: redisha-operator
      # A standby on the leader's node would be lost with it.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: redisha-operator
              app.kubernetes.io/instance: "redisha"
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: "redisha/operator:0.1.0"
          imagePullPolicy: IfNotPresent
          env:
            - name: ENGINE_IMAGE
              value: "redisha/engine:0.1.0"
            - name: ENGINE_IMAGE_PULL_POLICY
              value: "IfNotPresent"
            - name: OPERATOR_IMAGE
              value: "redisha/operator:0.1.0"
            - name: OPERATOR_IMAGE_PULL_POLICY
              value: "IfNotPresent"
            - name: CLUSTER_DOMAIN
              value: "cluster.local"
            - name: LEASE_NAME
              value: redisha-operator
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            timeoutSeconds: 5
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 50m
              memory: 256Mi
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
