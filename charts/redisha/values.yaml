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

resources:
  requests:
    cpu: 50m
    memory: 256Mi
  limits:
    memory: 256Mi
