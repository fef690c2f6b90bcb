#!/bin/bash
# install-tools.sh NAME...: installs each in $TOOLS/NAME, unless those versions are already there.
set -euo pipefail
hack=$(cd "$(dirname "$0")" && pwd)
tools=${TOOLS:-$hack/../.tools}

declare -A packages=(
  [kubernetes-client]="kubernetes-client=1.34.3 kubernetes-helm=4.2.0"
  [kubernetes-server]="kubernetes-server=1.34.3 coredns=1.8.4"
  [shellcheck]="shellcheck=0.11.0"
  [promtool]="prometheus"
  [redis]="redis-server=8.8.0"
  [redis72]="redis-server=7.2.11"
  [valkey]="valkey-server=9.1.0"
  [nodejs]="nodejs=24.16.0"
  [seaweedfs]="seaweedfs=4.18"
  [node]="containerd runc containernetworking-plugins etcd-server"
)

# conda-forge's Prometheus lacks it. Debian's is only unpacked, since installing it would start a server.
install_promtool() (
  mkdir -p "$1/bin" && cd "$1"
  if own=$(command -v promtool); then
    ln -s "$own" bin/promtool
  else
    "$hack/require.sh" apt-get dpkg
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download promtool 2>/dev/null ||
      apt-get -qq -o APT::Sandbox::User="$(id -un)" download prometheus
    dpkg --fsys-tarfile ./*.deb | tar -xC bin --strip-components=3 ./usr/bin/promtool
    rm ./*.deb
  fi
)

for name in "$@"; do
  read -ra wanted <<<"${packages[$name]:?is not a known tool}"
  folder=$tools/$name
  ! grep -qsxF "${wanted[*]}" "$folder/.installed" || continue
  echo "Installing ${wanted[*]}"
  rm -rf "$folder"
  if [[ $name == node ]]; then
    "$hack/cluster/namespaces/install-node-tools.sh" "$folder" "${wanted[@]}"
  elif [[ $name == promtool ]]; then
    install_promtool "$folder"
  else
    "$hack/require.sh" micromamba
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "${wanted[@]}"
  fi
  echo "${wanted[*]}" >"$folder/.installed"
done
