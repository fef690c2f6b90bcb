# One data pod with no volume. Its data goes with the pod.
apiVersion: redisha.io/v1alpha1
kind: RedisHA
metadata:
  name: scratch
spec:
  replicas: 1
  maxMemory: 64Mi
  sentinel:
    replicas: 1
  storage:
    ephemeral: true
