#!/bin/bash
# Builds dist/images/{engine,operator,client}.tar with no base image and no registry. The client is for tests.
set -euo pipefail
cd "$(dirname "$0")"
root=../..

rm -rf target
mkdir -p target/{classes,glibc} "$root/dist/images"
install -D -m 644 -t target/client "$root"/e2e/target/redisha-*.jar "$root"/e2e/target/dependency/*.jar
# All that the JVM needs from an operating system: the loader and a few of this machine's glibc files.
ldd "$root"/dist/runtime/{bin/java,lib/*.so,lib/server/*.so} | grep -oP '\s\K/(usr/)?lib\S+' | grep -v /runtime/ |
  sort -u | xargs cp --dereference --parents -t target/glibc

case $(uname -m) in
x86_64) architecture=amd64 ;;
aarch64) architecture=arm64 ;;
*) architecture=$(uname -m) ;;
esac
tag=$(sed -nE 's/^appVersion: *"?([^"]*)"?/\1/p' "$root/charts/redisha/Chart.yaml")
mvn --batch-mode --quiet -Dimage.tag="$tag" -Dimage.architecture="$architecture" \
  jib:buildTar@engine jib:buildTar@operator jib:buildTar@client
