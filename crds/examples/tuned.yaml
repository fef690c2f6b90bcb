# Five data pods, and a 120Mi backlog: 30 s away x 2Mi a second x 2.
apiVersion: redisha.io/v1alpha1
kind: RedisHA
metadata:
  name: orders
spec:
  replicas: 5
  maxMemory: 1Gi
  replication:
    reconnectTime: 30s
    writeRate: 2Mi
    backlogHeadroom: 2
    minReplicasToWrite: 2
    maxLag: 4s
  sentinel:
    replicas: 3
    quorum: 2
    downAfter: 1s
    masterName: orders
  storage:
    size: 8Gi # leaves room to raise maxMemory
  config:
    timeout: 300
