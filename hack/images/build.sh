#!/bin/bash
# Builds dist/images/{engine,operator,client}.tar with no base image and no registry. The client is for tests.
set -euo pipefail
cd "$(dirname "$0")"
root=../..

rm -rf target
mkdir -p target/{classes,glibc} "$root/dist/images"
install -D -m 644 -t target/client "$root"/e2e/target/redisha-*.jar "$root"/e2e/target/dependency/*.jar

case $(uname -m) in
x86_64) architecture=amd64 lua=libluajit64.so ;;
aarch64) architecture=arm64 lua=libluajitarm64.so ;;
*) echo "Lua has no build for $(uname -m)" >&2 && exit 1 ;;
esac

# All that the JVM and Lua need from an operating system: the loader, libgcc_s and a few of this machine's glibc files.
"$JAVA_HOME/bin/jar" --extract --dir target --file "$root"/dist/lib/engine/luajit-platform-*.jar "$lua"
chmod +x "target/$lua"
ldd "$root"/dist/runtime/{bin/java,lib/*.so,lib/server/*.so} "target/$lua" | grep -oP '\s\K/(usr/)?lib\S+' |
  grep -v /runtime/ | sort -u | xargs cp --dereference --parents -t target/glibc

tag=$(sed -nE 's/^appVersion: *"?([^"]*)"?/\1/p' "$root/charts/redisha/Chart.yaml")
mvn --batch-mode --quiet -Dimage.tag="$tag" -Dimage.architecture="$architecture" \
  jib:buildTar@engine jib:buildTar@operator jib:buildTar@client
