#!/bin/bash
# The default storage class: a folder on the pod's node for each claim, removed when the claim is deleted.
set -uo pipefail
source "$(dirname "$0")/common.sh"

# watch_objects KIND GO_TEMPLATE: prints the template now and at each change. The API server ends watches at will.
watch_objects() {
  while true; do
    kubectl get "$1" --all-namespaces --watch -o go-template="$2"
    sleep 1
  done
}

create_volume() {
  local namespace=$1 claim=$2 uid=$3 node=$4 size=$5
  mkdir -p "$STATE/$node/lib/volumes/pvc-$uid"
  kubectl apply -f - <<YAML
apiVersion: v1
kind: PersistentVolume
metadata:
  name: pvc-$uid
  annotations: {pv.kubernetes.io/provisioned-by: redisha.io/local}
spec:
  storageClassName: local
  capacity: {storage: "$size"}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  claimRef: {namespace: "$namespace", name: "$claim", uid: "$uid"}
  local: {path: /var/lib/volumes/pvc-$uid}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [$node]}]}]
YAML
}

delete_volume() {
  rm -rf "$STATE"/n*/lib/volumes/"${1:?}"
  kubectl delete persistentvolume "$1" --ignore-not-found --wait=false
}

kubectl apply -f - <<YAML
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: redisha.io/local
volumeBindingMode: WaitForFirstConsumer
YAML

placed_claims='{{if and (not .spec.volumeName) (not .metadata.deletionTimestamp) .metadata.annotations}}
  {{- if index .metadata.annotations "volume.kubernetes.io/selected-node"}}
    {{- .metadata.namespace}} {{.metadata.name}} {{.metadata.uid}}
    {{- " "}}{{index .metadata.annotations "volume.kubernetes.io/selected-node"}}
    {{- " "}}{{println .spec.resources.requests.storage}}
  {{- end}}{{end}}'
released_volumes='{{if and (eq .status.phase "Released") (eq .spec.persistentVolumeReclaimPolicy "Delete")}}
  {{- if not .metadata.deletionTimestamp}}{{println .metadata.name}}{{end}}{{end}}'

watch_objects persistentvolumeclaims "$placed_claims" | while read -ra claim; do create_volume "${claim[@]}"; done &
watch_objects persistentvolumes "$released_volumes" | while read -r volume; do delete_volume "$volume"; done &
wait
