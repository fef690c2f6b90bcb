#!/bin/bash
# Links dist/runtime: the part of the JDK that the launchers and the images run on.
set -euo pipefail
cd "$(dirname "$0")/.."

modules=java.base,java.logging,jdk.unsupported # the engine's
modules+=,java.management,java.naming,java.net.http,java.sql,jdk.httpserver # the operator's and Jedis'

rm -rf dist/runtime
"$JAVA_HOME/bin/jlink" --add-modules "$modules" --strip-java-debug-attributes --no-man-pages --no-header-files \
  --output dist/runtime
# A pod's name may exist a moment later. No JVM option can say so: this file sets 10 s, and wins.
echo networkaddress.cache.negative.ttl=0 >>dist/runtime/conf/security/java.security
# With a class data archive, the JVM maps the JDK's classes instead of parsing them at each start.
dist/runtime/bin/java -Xshare:dump >/dev/null
