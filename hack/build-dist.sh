#!/bin/bash
# Lays out dist/bin and dist/lib from the jars that Maven has built.
# shellcheck disable=SC2016 # The launchers expand their own variables.
set -euo pipefail
cd "$(dirname "$0")/.."

# launcher NAME MODULE JAVA_ARGUMENTS [LAST_ARGUMENT]
launcher() {
  sed -e "s/%MODULE%/$2/" -e "s|%ARGUMENTS%|$3|" -e "s/%LAST%/${4:-}/" hack/launcher.sh |
    install -D -m 755 /dev/stdin "dist/bin/$1"
}

# Netty would otherwise search every jar for its library at each start, and copy it to a temporary file.
unpack_epoll() {
  local lib=dist/lib/engine
  "$JAVA_HOME/bin/jar" --extract --dir "$lib" --file "$lib"/netty-transport-native-epoll-*-linux-"$1".jar META-INF/native
  mv "$lib"/META-INF/native/*.so "$lib"
  rm -r "$lib/META-INF"
}

# Classes that are already loaded and linked make a start, and above all a first failover, several times quicker.
record_engine_cache() {
  local lib=$PWD/dist/lib/engine scratch
  # The cache holds only for jars of the same date, and this is the date that every file in an image has.
  touch --date @1 "$lib"/*.jar
  scratch=$(mktemp -d)
  dist/runtime/bin/java "@$lib/jvm.options" @engine/src/main/jvm/rehearsal.options -Djava.library.path="$lib" \
    -XX:AOTCacheOutput="$lib/engine.aot" -cp "$lib/engine.jar" \
    io.redisha.engine.server.Rehearsal "$scratch" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && exit 1; }
  rm -r "$scratch"
}

rm -rf dist/bin dist/lib
for module in engine operator; do
  install -D -m 644 -t "dist/lib/$module" "$module"/target/dependency/*.jar
  install -m 644 "$module"/target/redisha-*.jar "dist/lib/$module/$module.jar"
  install -m 644 "$module/src/main/jvm/$module.options" "dist/lib/$module/jvm.options"
done
unpack_epoll x86_64
unpack_epoll aarch_64
record_engine_cache

engine='-XX:AOTCache="$lib/engine.aot" -Djava.library.path="$lib"'
engine+=' -cp "$lib/engine.jar" io.redisha.engine.server.Main "$@"'
launcher redisha-server engine "$engine"
launcher redisha-sentinel engine "$engine" --sentinel
launcher redisha-operator operator '-cp "$lib/*" io.redisha.operator.OperatorMain "$@"'
launcher kubectl-redisha operator '-cp "$lib/*" io.redisha.operator.cli.KubectlRedisha "$@"'
