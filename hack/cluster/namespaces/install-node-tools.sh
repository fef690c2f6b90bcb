#!/bin/bash
# install-node-tools.sh FOLDER PACKAGE...: unpacks the nodes' programs from Debian, and builds the pause image.
# Installing the packages would start their services on the machine.
set -euo pipefail
source "$(dirname "$0")/common.sh"
"$HERE/../../require.sh" apt-get dpkg gcc

target=$(realpath -m "${1:?Usage: $0 FOLDER PACKAGE...}")
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@" ||
  die "Could not download the nodes' programs. If apt has no package lists yet, run: apt-get update"
for package in *.deb; do dpkg --extract "$package" debian; done
mkdir -p "$target"/{bin,cni}
cp debian/usr/bin/{containerd,containerd-shim-runc-v2,ctr,etcd} debian/usr/sbin/runc "$target/bin"
cp debian/usr/lib/cni/{bridge,host-local,loopback} "$target/cni"

gcc -Os -s -static -o pause "$HERE/pause.c"
tar -cf layer.tar --mode=755 pause
cat >config.json <<JSON
{"architecture": "$(dpkg --print-architecture)", "os": "linux", "config": {"Entrypoint": ["/pause"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum <layer.tar | cut -c1-64)"]}}
JSON
echo '[{"Config": "config.json", "RepoTags": ["localhost/pause:local"], "Layers": ["layer.tar"]}]' >manifest.json
tar -cf "$target/pause.tar" manifest.json config.json layer.tar
