#!/bin/bash
# Stops the cluster and removes all but its logs.
set -euo pipefail
source "$(dirname "$0")/common.sh"

[[ -e $STATE/cgroups ]] || exit 0
# Every process, mount and link of the cluster ends with its first process.
if pid=$(hub_pid); then kill -KILL "$pid"; fi
remove_cgroup ""
rm -rf "$STATE/../last-log"
mv "$STATE/log" "$STATE/../last-log"
rm -rf --one-file-system "$STATE"
