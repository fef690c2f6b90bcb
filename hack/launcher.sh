#!/bin/sh
# Replaces itself with the JVM, so the process ID and signals are the program's.
self=$0
[ ! -L "$self" ] || self=$(readlink -f "$self")
case $self in
*/*) dist=${self%/*}/.. ;;
*) dist=.. ;;
esac
lib=$dist/lib/%MODULE%
exec "$dist/runtime/bin/java" "@$lib/jvm.options" %ARGUMENTS%
