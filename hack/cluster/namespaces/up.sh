#!/bin/bash
# Starts the cluster, and returns once its nodes are ready.
set -euo pipefail
source "$(dirname "$0")/common.sh"
tools=${TOOLS:-$HERE/../../../.tools}

((EUID == 0)) || die "A cluster in namespaces needs root. Run this as root, or start a Docker engine to use k3s."
"$HERE/../../require.sh" ip nft iptables conntrack openssl unshare nsenter pgrep sysctl
! hub_pid >/dev/null || die "The local cluster is already running. Stop it with: make cluster-down"
"$HERE/down.sh" # what a reboot left behind
"$HERE/../../install-tools.sh" kubernetes-client kubernetes-server node

mkdir -p "$STATE"/{bin,log,pki}
chmod 700 "$STATE"
choose_cgroups >"$STATE/cgroups"
trap '(($? == 0)) || "$HERE/down.sh"' EXIT

cp "$tools"/kubernetes-client/bin/{kubectl,helm} "$tools"/node/bin/* "$STATE/bin"
cp "$tools"/kubernetes-server/bin/{kube-{apiserver,controller-manager,scheduler,proxy},kubelet,coredns} "$STATE/bin"
cp -r "$tools"/node/{cni,pause.tar} "$STATE"
"$HERE/certificates.sh"

spawn_init "$STATE/hub.pid" unshare --net --mount --pid --uts --ipc --fork --kill-child --mount-proc \
  "$HERE/hub-init.sh" >"$STATE/log/hub" 2>&1
retry 10 test -e "$STATE/hub.ready"
retry 120 in_hub kubectl get --raw /readyz
for n in $(seq "$NODES"); do "$HERE/node.sh" power-on "n$n"; done
for n in $(seq "$NODES"); do retry 120 in_hub kubectl wait --for=condition=Ready "node/n$n"; done
retry 60 in_hub kubectl get serviceaccount default
