#!/bin/bash
# Lays out dist/bin and dist/lib from the jars that Maven has built.
set -euo pipefail
cd "$(dirname "$0")/.."

# launcher NAME MODULE MAIN_CLASS [LAST_ARGUMENT]
launcher() {
  sed -e "s/%MODULE%/$2/g" -e "s/%MAIN% .*/$3 \"\$@\"${4:+ $4}/" hack/launcher.sh |
    install -D -m 755 /dev/stdin "dist/bin/$1"
}

rm -rf dist/bin dist/lib
for module in engine operator; do
  install -D -m 644 -t "dist/lib/$module" "$module"/target/redisha-*.jar "$module"/target/dependency/*.jar
  install -m 644 "$module/src/main/jvm/$module.options" "dist/lib/$module/jvm.options"
done
launcher redisha-server engine io.redisha.engine.server.Main
launcher redisha-sentinel engine io.redisha.engine.server.Main --sentinel
launcher redisha-operator operator io.redisha.operator.OperatorMain
launcher kubectl-redisha operator io.redisha.operator.cli.KubectlRedisha
