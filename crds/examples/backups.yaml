# A backup each night at three, of which the last fourteen are kept. It needs the bucket, and this Secret:
#   kubectl create secret generic backup-keys --from-literal=AWS_ACCESS_KEY_ID=... --from-literal=AWS_SECRET_ACCESS_KEY=...
apiVersion: redisha.io/v1alpha1
kind: RedisHA
metadata:
  name: sessions
spec:
  backup:
    s3:
      endpoint: http://seaweedfs.storage.svc:8333 # leave out for Amazon S3, and state its region
      bucket: redis-backups
      credentialsSecret: backup-keys
    schedule: "0 3 * * *"
    timeZone: Europe/Paris
    keep: 14
