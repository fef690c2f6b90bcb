# Your own password, a user that can only read reports, and a NetworkPolicy. docs/security.md adds TLS.
# Keep real passwords out of Git: let a tool such as External Secrets or SOPS make this Secret.
apiVersion: v1
kind: Secret
metadata:
  name: shop-passwords
stringData:
  password: replace-this
  reports: replace-this-too
---
apiVersion: redisha.io/v1alpha1
kind: RedisHA
metadata:
  name: shop
spec:
  auth:
    passwordSecret: {name: shop-passwords}
    overlap: 1h # a former password works for this long
    users:
      - name: reports
        passwordSecret: {name: shop-passwords, key: reports}
        commands: [+@read, -keys]
        readOnlyKeys: ["report:*"]
  networkPolicy: {} # admits the pods of this namespace
