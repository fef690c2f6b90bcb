#!/bin/bash
# Runs a command with the local cluster's network, DNS, kubectl and helm. On k3s it gets kubectl and helm only.
set -euo pipefail
source "$(dirname "$0")/env.sh"

(($#)) || die "Usage: $0 COMMAND [ARGUMENT...]"
if pid=$(hub_pid); then
  exec nsenter --target "$pid" --net --mount --pid --wdns="$PWD" \
    env -u HTTP_PROXY -u HTTPS_PROXY -u http_proxy -u https_proxy "$@"
fi
[[ -e $KUBECONFIG && ! -e $STATE/hub.pid ]] || die "No local cluster is running. Start one with: make cluster-up"
exec "$@"
