#!/bin/sh
# Replaces itself with the JVM, so the process ID and signals are the program's.
self=$0
[ ! -L "$self" ] || self=$(readlink -f "$self")
case $self in
*/*) dist=${self%/*}/.. ;;
*) dist=.. ;;
esac
lib=$dist/lib/%MODULE%
set -- "$@" %LAST%
# A sentinel has no hot loop, and the optimising compiler would only take CPU from it at the worst moment.
compiler=+TieredCompilation
case " $* " in *" --sentinel "*) compiler=TieredStopAtLevel=1 ;; esac
exec "$dist/runtime/bin/java" "@$lib/jvm.options" "-XX:$compiler" %ARGUMENTS%
