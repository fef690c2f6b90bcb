#!/bin/bash
# The cluster's first process: the bridge, the control plane, DNS and volumes.
set -euo pipefail
source "$(dirname "$0")/common.sh"
unset HTTP_PROXY HTTPS_PROXY http_proxy https_proxy
cd "$STATE"

# By default a whole cgroup gets as much of a busy CPU as one thread outside it, and pods then miss their probes.
weigh_as_many_processes() {
  local root
  while read -r root; do
    [[ ! -e $root/cpu.shares ]] || echo $((16 * 1024)) >"$root/cpu.shares"
    [[ ! -e $root/cpu.weight ]] || echo $((16 * 100)) >"$root/cpu.weight"
  done <cgroups
}

set_up_network() {
  ip link set lo up
  ip link add br0 address 02:00:00:00:00:01 type bridge
  ip addr add "$HUB_IP/24" dev br0
  ip link set br0 up
  ip route add "$SERVICE_CIDR" dev br0
  route_pods ""
  # The hub is a plain switch for the nodes: its kube-proxy sees only its own traffic.
  sysctl -qw net.ipv4.ip_forward=0 net.bridge.bridge-nf-call-iptables=0
  printf 'nameserver %s\nsearch svc.cluster.local cluster.local\noptions ndots:5\n' "$HUB_IP" >resolv.conf
  # Where systemd-resolved runs, the file is a link into /run, which is empty here.
  local target
  target=$(realpath -m /etc/resolv.conf)
  [[ $target != /run/* ]] || install -D /dev/null "$target"
  mount --bind resolv.conf "$target"
}

keep_controller_manager_running() {
  while :; do
    kube-controller-manager --kubeconfig admin.conf --leader-elect=false --secure-port 0 \
      --use-service-account-credentials --service-account-private-key-file pki/service-accounts.key \
      --root-ca-file pki/ca.crt --flex-volume-plugin-dir /run/flex \
      --node-monitor-period 2s --node-monitor-grace-period 20s &
    echo $! >controller-manager.pid
    wait $! || sleep 1
  done
}

start_control_plane() {
  etcd --data-dir /run/etcd --logger zap >log/etcd 2>&1 &
  kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$HUB_IP" \
    --service-cluster-ip-range "$SERVICE_CIDR" \
    --tls-cert-file pki/apiserver.crt --tls-private-key-file pki/apiserver.key --client-ca-file pki/ca.crt \
    --authorization-mode Node,RBAC --enable-admission-plugins NodeRestriction \
    --service-account-issuer https://kubernetes.default.svc --service-account-key-file pki/service-accounts.key \
    --service-account-signing-key-file pki/service-accounts.key \
    --kubelet-client-certificate pki/admin.crt --kubelet-client-key pki/admin.key \
    --kubelet-certificate-authority pki/ca.crt --kubelet-preferred-address-types InternalIP >log/apiserver 2>&1 &
  echo $! >apiserver.pid
  retry 120 kubectl get --raw /readyz
  keep_controller_manager_running >log/controller-manager 2>&1 &
  kube-scheduler --kubeconfig admin.conf --leader-elect=false --secure-port 0 >log/scheduler 2>&1 &
}

start_dns() {
  cat >Corefile <<COREFILE
. {
  bind $HUB_IP
  errors
  cache 30
  kubernetes cluster.local in-addr.arpa {
    kubeconfig "$KUBECONFIG" redisha
  }
}
COREFILE
  coredns -conf Corefile >log/coredns 2>&1 &
}

join_cgroup hub
weigh_as_many_processes
mount -t tmpfs run /run
hostname hub
protect_machine_sysctls
set_up_network
touch hub.ready
start_control_plane
start_dns
# This one lets in.sh reach Services. It must name some node, but works whether or not that node is up.
run_kube_proxy n1 >log/hub-proxy 2>&1 &
"$HERE/provisioner.sh" >log/provisioner 2>&1 &
wait
