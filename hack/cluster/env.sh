# shellcheck shell=bash
# Sourced by every script of the local cluster.

# All that a running cluster needs is in this folder, its programs included, so any checkout can drive it.
export STATE=${XDG_STATE_HOME:-$HOME/.local/state}/redisha/cluster
export KUBECONFIG=$STATE/admin.conf KUBECACHEDIR=$STATE/cache
export PATH=$STATE/bin:$PATH:/usr/sbin:/sbin

die() {
  echo "$*" >&2
  exit 1
}

# retry SECONDS COMMAND...
retry() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || die "Timed out: $*"
    sleep 0.3
  done
}

# Prints the process ID of the namespace cluster's first process. Fails if that has ended, even if the ID was reused.
hub_pid() {
  local pid
  [[ -s $STATE/hub.pid ]] && pid=$(<"$STATE/hub.pid") && grep -qs '/redisha/hub$' "/proc/$pid/cgroup" && echo "$pid"
}
