#!/bin/bash
# Makes the cluster's certificate authority, and a certificate and a kubeconfig for the administrator and each node.
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$STATE/pki"

new_key() { openssl ecparam -name prime256v1 -genkey -noout -out "$1.key"; }

# new_certificate NAME SUBJECT [ALTERNATIVE_NAMES]
new_certificate() {
  new_key "$1"
  openssl req -x509 -CA ca.crt -CAkey ca.key -key "$1.key" -subj "$2" -days 365 -out "$1.crt" \
    -addext basicConstraints=CA:FALSE ${3:+-addext "subjectAltName=$3"}
}

new_kubeconfig() {
  install -m 600 /dev/stdin "$STATE/$1.conf" <<YAML
apiVersion: v1
kind: Config
current-context: redisha
clusters: [{name: redisha, cluster: {server: "https://$HUB_IP:6443", certificate-authority: "$PWD/ca.crt"}}]
users: [{name: $1, user: {client-certificate: "$PWD/$1.crt", client-key: "$PWD/$1.key"}}]
contexts: [{name: redisha, context: {cluster: redisha, user: $1, namespace: default}}]
YAML
}

new_key service-accounts
new_key ca
openssl req -x509 -key ca.key -subj /CN=redisha-local -days 365 -out ca.crt
new_certificate apiserver /CN=apiserver "IP:$HUB_IP,IP:10.96.0.1,DNS:kubernetes.default.svc,DNS:kubernetes.default"
new_certificate admin /O=system:masters/CN=admin
new_kubeconfig admin
for n in $(seq "$NODES"); do
  new_certificate "n$n" "/O=system:nodes/CN=system:node:n$n" "IP:$(node_ip "$n")"
  new_kubeconfig "n$n"
done
