#!/bin/bash
# Prints the folder of a JDK 25, or nothing. JAVA_HOME is tried first, then the PATH, then the usual places.
set -euo pipefail

javac=$(command -v javac) && on_path=$(realpath "$javac")
for jdk in "${JAVA_HOME:-}" "${on_path:+${on_path%/bin/javac}}" /usr/lib/jvm/* "$HOME"/.sdkman/candidates/java/* \
  "$HOME"/.jdks/*; do
  if [[ -x $jdk/bin/jlink ]] && grep -qsE '^JAVA_VERSION="25[."]' "$jdk/release"; then
    echo "$jdk"
    break
  fi
done
