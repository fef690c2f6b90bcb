# shellcheck shell=bash
# Sourced by the scripts of the cluster that runs in Linux namespaces.
#
# The hub holds a bridge, the control plane and DNS, and has no link to the machine's network. Each node is a set of
# namespaces inside the hub's. Node N has the address 10.99.0.1N, and its pods have 10.244.N.0/24.

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$HERE/../env.sh"

export NODES=3 HUB_IP=10.99.0.1 POD_CIDR=10.244.0.0/16 SERVICE_CIDR=10.96.0.0/16

node_ip() { echo "10.99.0.1$1"; }
pod_subnet() { echo "10.244.$1.0/24"; }
in_hub() { "$HERE/../in.sh" "$@"; }
has_cgroup_v2() { [[ -e /sys/fs/cgroup/cgroup.controllers ]]; }

# route_pods [NUMBER]: routes each node's pods through that node, but for the given one.
route_pods() {
  local n
  for n in $(seq "$NODES"); do
    [[ $n == "${1:-}" ]] || ip route add "$(pod_subnet "$n")" via "$(node_ip "$n")"
  done
}

# run_kube_proxy NODE_NAME
run_kube_proxy() {
  kube-proxy --kubeconfig "$KUBECONFIG" --hostname-override "$1" --proxy-mode nftables --cluster-cidr "$POD_CIDR" \
    --conntrack-max-per-core 0 --oom-score-adj 0
}

# Only the network's sysctls belong to a namespace. The rest are the machine's, so they become read-only.
protect_machine_sysctls() {
  mount --bind /proc/sys /proc/sys
  mount --bind /proc/sys/net /proc/sys/net
  mount -o remount,bind,ro /proc/sys
}

# Prints the cluster's cgroup in each hierarchy.
choose_cgroups() {
  local controllers path
  if has_cgroup_v2; then
    # In v2 a cgroup that has processes cannot pass controllers on, so ours cannot be below the caller's.
    echo /sys/fs/cgroup/redisha
    return
  fi
  # Below the caller's, so that the caller's limits and accounting still hold.
  while IFS=: read -r _ controllers path; do
    controllers=${controllers#name=}
    echo "/sys/fs/cgroup/${controllers:-unified}${path%/}/redisha"
  done </proc/self/cgroup
}

# pass_controllers_on CGROUP (v2)
pass_controllers_on() {
  sed -E 's/[^ ]+/+&/g' "$1/cgroup.controllers" >"$1/cgroup.subtree_control"
}

# join_cgroup NAME: moves this shell to the cluster's cgroup of that name, in each hierarchy.
join_cgroup() {
  local root file
  while read -r root; do
    mkdir -p "$root/$1"
    if has_cgroup_v2; then
      pass_controllers_on "$root/.."
      pass_controllers_on "$root"
    elif [[ -e $root/cpuset.mems ]]; then
      for file in cpuset.cpus cpuset.mems; do # a new v1 cpuset is empty, and takes no process
        cat "$root/../$file" >"$root/$file"
        cat "$root/$file" >"$root/$1/$file"
      done
    fi
    echo $$ >"$root/$1/cgroup.procs"
  done <"$STATE/cgroups"
}

# remove_cgroup [NAME]: removes the cluster's cgroup of that name, or all of them, once their processes have ended.
remove_cgroup() {
  local root
  while read -r root; do
    [[ ! -d $root/${1:-} ]] || retry 30 find "$root/${1:-}" -depth -type d -delete
  done <"$STATE/cgroups"
}

# spawn_init PID_FILE COMMAND...: runs a command that forks the first process of new namespaces, and records that one.
spawn_init() {
  local pid_file=$1
  shift
  setsid "$@" </dev/null &
  retry 10 pgrep --parent $!
  pgrep --parent $! >"$pid_file"
}
