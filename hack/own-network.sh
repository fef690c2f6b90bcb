#!/bin/bash
# own-network.sh COMMAND...: runs the command in a new network namespace that has only loopback, and names that in
# OWN_NETWORK, so that the command may filter packets. Without the tools or the rights, it runs the command as it is.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

for flags in -n -rn; do
  if unshare "$flags" sh -c 'ip link set lo up && nft list tables' >/dev/null 2>&1; then
    # shellcheck disable=SC2016 # The inner shell expands them.
    exec unshare "$flags" sh -ec 'ip link set lo up; OWN_NETWORK=$(readlink /proc/self/ns/net) exec "$@"' sh "$@"
  fi
done
exec "$@"
