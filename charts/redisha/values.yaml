# The operator's image. An empty tag means the chart's appVersion.
image:
  repository: redisha/operator
  tag: ""
  pullPolicy: IfNotPresent

# The image of data pods and sentinels. Changing it restarts the pods of every group, one at a time.
engineImage:
  repository: redisha/engine
  tag: ""
  pullPolicy: IfNotPresent

# The cluster's DNS suffix, which ends the names that sentinels give to clients.
clusterDomain: cluster.local

# One replica leads, and the others stand by on other nodes.
replicas: 2

# The namespaces whose RedisHA resources the operator serves, and has rights in. Empty means all.
watchNamespaces: []

monitoring:
  # PodMonitors and a PrometheusRule need the Prometheus Operator's CRDs.
  podMonitors: false
  alerts: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # On each of these, for Prometheus' selectors.
  labels: {}

# These are for the operator's own pods. A RedisHA has its own.
imagePullSecrets: []
podLabels: {}
podAnnotations: {}
nodeSelector: {}
affinity: {}
tolerations: []
priorityClassName: ""
resources:
  requests:
    cpu: 50m
    memory: 256Mi
  limits:
    memory: 256Mi
