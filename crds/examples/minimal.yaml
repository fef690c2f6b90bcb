# Three data pods with volumes, three sentinels and a generated password.
apiVersion: redisha.io/v1alpha1
kind: RedisHA
metadata:
  name: cache
spec: {}
