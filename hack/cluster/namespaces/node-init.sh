#!/bin/bash
# A node's first process: containerd, kubelet and kube-proxy.
set -euo pipefail
source "$(dirname "$0")/common.sh"
node=$1 number=${1#n}

# A cgroup namespace is rooted where its maker stands, so move first and then start again inside it.
if [[ ${2:-} != --in-cgroup ]]; then
  join_cgroup "$node"
  exec unshare --cgroup "$0" "$node" --in-cgroup
fi

set_up_network() {
  ip link set lo up
  ip addr add "$(node_ip "$number")/24" dev eth0
  ip link set eth0 up
  ip route add "$SERVICE_CIDR" dev eth0
  route_pods "$number"
  sysctl -qw net.ipv4.ip_forward=1 net.bridge.bridge-nf-call-iptables=1
}

mount_own_cgroups() {
  umount -R /sys
  mount -t sysfs -o ro sysfs /sys
  if has_cgroup_v2; then
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    mkdir /sys/fs/cgroup/init # the root can pass controllers on to pods only once it is empty
    echo $$ >/sys/fs/cgroup/init/cgroup.procs
    pass_controllers_on /sys/fs/cgroup
    return
  fi
  mount -t tmpfs cgroup /sys/fs/cgroup
  local controllers
  while IFS=: read -r _ controllers _; do
    [[ $controllers ]] || continue
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount -t cgroup -o "${controllers/#name=/none,name=}" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done </proc/self/cgroup
}

mount_own_files() {
  mount -t tmpfs run /run
  mount --bind lib /var/lib
  mount --bind log /var/log
  protect_machine_sysctls
  # The six machine-wide sysctls that kubelet insists on writing become plain files.
  local name
  for name in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_max{keys,bytes}}; do
    cat "/proc/sys/$name" >"/run/${name##*/}"
    mount --bind "/run/${name##*/}" "/proc/sys/$name"
  done
  mount --make-rshared / # among this node's namespaces only: unshare made everything private first
}

# Root may lack CAP_SYS_RESOURCE, so nothing lowers its OOM score.
start_containerd() {
  cat >cni/10.conflist <<JSON
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "cni0", "isDefaultGateway": true, "hairpinMode": true,
  "ipam": {"type": "host-local", "subnet": "$(pod_subnet "$number")"}}]}
JSON
  cat >containerd.toml <<TOML
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:local"
  restrict_oom_score_adj = true
  cni = {bin_dir = "$STATE/cni", conf_dir = "$PWD/cni"}
TOML
  containerd --config containerd.toml >>"$STATE/log/$node-containerd" 2>&1 &
  retry 60 test -S /run/containerd/containerd.sock
  ctr --namespace k8s.io images import "$STATE/pause.tar"
}

# The disk is the machine's and may be nearly full, so it causes no eviction and no image collection.
start_kubelet() {
  cat >kubelet.yaml <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {x509: {clientCAFile: "$STATE/pki/ca.crt"}}
tlsCertFile: "$STATE/pki/$node.crt"
tlsPrivateKeyFile: "$STATE/pki/$node.key"
clusterDNS: [$HUB_IP]
clusterDomain: cluster.local
resolvConf: ""
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
volumePluginDir: /var/lib/flex
nodeLeaseDurationSeconds: 20
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
YAML
  kubelet --config kubelet.yaml --kubeconfig "$STATE/$node.conf" --node-ip "$(node_ip "$number")" \
    --node-labels "topology.kubernetes.io/zone=z$number" >>"$STATE/log/$node-kubelet" 2>&1 &
}

cd "$STATE/$node"
hostname "$node"
set_up_network
mount_own_cgroups
mount_own_files
start_containerd
start_kubelet
run_kube_proxy "$node" >>"$STATE/log/$node-proxy" 2>&1 &
wait
