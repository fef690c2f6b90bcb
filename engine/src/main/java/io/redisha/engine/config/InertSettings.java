package io.redisha.engine.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Settings of Redis that do nothing here, with their defaults. Any setting not known here is refused by name. */
final class InertSettings {
    /** Accepted only at the value that turns the feature off, since a client could rely on any other. */
    static final Map<String, String> FIXED_VALUES = table("""
            appendonly=no cluster-enabled=no daemonize=no supervised=no notify-keyspace-events= tls-port=0
            enable-debug-command=no enable-module-command=no replica-ignore-maxmemory=yes syslog-enabled=no
            """);

    /** They tune Redis' own machinery, or a feature that is off, so no value changes what a client can rely on. */
    static final Map<String, String> HARMLESS = table("""
            hz=10 dynamic-hz=yes activerehashing=yes activedefrag=no active-expire-effort=1 io-threads=1
            io-threads-do-reads=no jemalloc-bg-thread=yes disable-thp=yes oom-score-adj=no oom-score-adj-values=
            always-show-logo=no set-proc-title=yes proc-title-template= locale-collate= tcp-keepalive=300
            enable-protected-configs=no acllog-max-len=128 latency-monitor-threshold=0 latency-tracking=yes
            latency-tracking-info-percentiles=
            slowlog-log-slower-than=10000 slowlog-max-len=128 busy-reply-threshold=5000 lua-time-limit=5000
            maxmemory-samples=5 lfu-log-factor=10 lfu-decay-time=1
            lazyfree-lazy-eviction=no lazyfree-lazy-expire=no lazyfree-lazy-server-del=no lazyfree-lazy-user-del=no
            lazyfree-lazy-user-flush=no replica-lazy-flush=no
            hash-max-listpack-entries=128 hash-max-listpack-value=64 list-max-listpack-size=-2 list-compress-depth=0
            set-max-intset-entries=512 set-max-listpack-entries=128 set-max-listpack-value=64
            zset-max-listpack-entries=128 zset-max-listpack-value=64 hll-sparse-max-bytes=3000
            stream-node-max-bytes=4096 stream-node-max-entries=100
            rdbcompression=yes rdbchecksum=yes rdb-del-sync-files=no rdb-save-incremental-fsync=yes
            sanitize-dump-payload=no repl-diskless-sync=yes repl-diskless-sync-delay=0
            repl-diskless-sync-max-replicas=0 repl-diskless-load=disabled repl-disable-tcp-nodelay=no repl-backlog-ttl=0
            appendfilename=appendonly.aof appenddirname=appendonlydir appendfsync=everysec no-appendfsync-on-rewrite=no
            auto-aof-rewrite-percentage=100 auto-aof-rewrite-min-size=67108864 aof-load-truncated=yes
            aof-use-rdb-preamble=yes aof-timestamp-enabled=no aof-rewrite-incremental-fsync=yes
            """);

    private InertSettings() {}

    private static Map<String, String> table(String text) {
        Map<String, String> defaults = new HashMap<>();
        for (String entry : Format.words(List.of(text))) {
            defaults.put(entry.substring(0, entry.indexOf('=')), entry.substring(entry.indexOf('=') + 1));
        }
        return Map.copyOf(defaults);
    }
}
