#!/bin/bash
# Controls one node: n1, n2 or n3. A power cut ends its processes and its link at once, and keeps its disk.
set -euo pipefail
source "$(dirname "$0")/common.sh"

usage="Usage: $0 power-on NODE | power-off NODE | exec NODE COMMAND..."
[[ ${2:-} =~ ^n[1-$NODES]$ ]] || die "$usage"
# Links and process IDs below are the hub's.
[[ /proc/1/cwd -ef $STATE ]] || exec "$HERE/../in.sh" "$HERE/node.sh" "$@"
verb=$1 node=$2 pid_file=$STATE/$2/pid
shift 2

case $verb in
power-on)
  [[ ! -e $pid_file ]] || die "$node is already on."
  mkdir -p "$STATE/$node"/{lib,log,cni}
  ip netns add "$node"
  ip link add "$node" type veth peer name eth0 address "02:00:00:00:00:1${node#n}" netns "$node"
  ip link set "$node" master br0 up
  join_cgroup hub
  spawn_init "$pid_file" nsenter --net="/run/netns/$node" \
    unshare --mount --pid --uts --ipc --fork --kill-child --mount-proc \
    "$HERE/node-init.sh" "$node" >>"$STATE/log/$node" 2>&1
  ;;
power-off)
  [[ -e $pid_file ]] || die "$node is already off."
  ip link delete "$node" # first, so that no peer hears connections close
  kill -KILL "$(<"$pid_file")"
  ip netns delete "$node"
  remove_cgroup "$node"
  rm "$pid_file"
  ;;
exec)
  [[ -e $pid_file ]] || die "$node is off."
  exec nsenter --target "$(<"$pid_file")" --all --wdns=/ "$@"
  ;;
*) die "$usage" ;;
esac
