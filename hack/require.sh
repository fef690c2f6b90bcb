#!/bin/bash
# require.sh PROGRAM...: names each program that is missing, and how to get it.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

how_to_get() {
  case $1 in
  micromamba) echo "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" ;;
  apt-get | dpkg) echo "the cluster in namespaces needs Debian or Ubuntu; elsewhere, start a Docker engine" ;;
  mvn) echo "apt-get install maven" ;;
  gcc) echo "apt-get install gcc libc6-dev" ;;
  ip) echo "apt-get install iproute2" ;;
  nft) echo "apt-get install nftables" ;;
  pgrep | sysctl) echo "apt-get install procps" ;;
  unshare | nsenter) echo "apt-get install util-linux" ;;
  *) echo "apt-get install $1" ;;
  esac
}

status=0
for program in "$@"; do
  if ! command -v "$program" >/dev/null; then
    echo "Missing $program: $(how_to_get "$program")" >&2
    status=1
  fi
done
exit "$status"
