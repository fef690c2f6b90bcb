# Adds the health checks to an installation of Argo CD that Kustomize builds.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: argocd-cm
    behavior: merge
    files:
      - resource.customizations.health.redisha.io_RedisHA=redisha.lua
      - resource.customizations.health.redisha.io_RedisHABackup=redishabackup.lua
