#!/bin/bash
# install-tools.sh NAME...: installs each in $TOOLS/NAME, unless those versions are already there.
set -euo pipefail
hack=$(cd "$(dirname "$0")" && pwd)
tools=${TOOLS:-$hack/../.tools}

declare -A packages=(
  [kubernetes-client]="kubernetes-client=1.34.3 kubernetes-helm=4.2.0"
  [kubernetes-server]="kubernetes-server=1.34.3 coredns=1.8.4"
  [shellcheck]="shellcheck=0.11.0"
  [prometheus]="prometheus=2.34.0"
  [redis]="redis-server=8.8.0"
  [redis72]="redis-server=7.2.11"
  [valkey]="valkey-server=9.1.0"
  [nodejs]="nodejs=24.16.0"
  [seaweedfs]="seaweedfs=4.18"
  [node]="containerd runc containernetworking-plugins etcd-server"
)

for name in "$@"; do
  read -ra wanted <<<"${packages[$name]:?is not a known tool}"
  folder=$tools/$name
  ! grep -qsxF "${wanted[*]}" "$folder/.installed" || continue
  echo "Installing ${wanted[*]}"
  rm -rf "$folder"
  if [[ $name == node ]]; then
    "$hack/cluster/namespaces/install-node-tools.sh" "$folder" "${wanted[@]}"
  else
    "$hack/require.sh" micromamba
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "${wanted[@]}"
  fi
  echo "${wanted[*]}" >"$folder/.installed"
done
