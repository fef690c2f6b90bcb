package io.redisha.engine.config;

import java.util.List;
import java.util.function.Consumer;

/**
 * Settings of Redis that do nothing here. A setting that is not known at all is refused by name.
 *
 * <p>An entry is {@code name=default}, after a {@code !} if it is fixed at start. The default shows the kind of value:
 * {@code yes} or {@code no}, {@code first|other|choices}, a number or {@code number:least..most}, a size such as
 * {@code 64b}, or else any text, in which {@code +} stands for a space.
 */
final class InertSettings {
    /** Accepted only at the value that turns the feature off, since someone could rely on any other. */
    private static final String OFF = """
            !cluster-enabled=no !syslog-enabled=no !socket-mark-id=0 shutdown-on-sigint=default
            shutdown-on-sigterm=default replica-ignore-maxmemory=yes
            """;

    private static final String OFF_IN_NEWER_SERVERS = """
            availability-zone= !hash-seed= import-mode=no !rdma-port=0 tls-auth-clients-user=off
            """;

    /** They tune Redis' own machinery, or a feature that is off, so no value changes what a client can rely on. */
    private static final String HARMLESS = """
            hz=10 dynamic-hz=yes activerehashing=yes active-expire-effort=1:1..10 !io-threads=1:1..256
            !io-threads-do-reads=no jemalloc-bg-thread=yes !disable-thp=yes oom-score-adj=no|yes|relative|absolute
            oom-score-adj-values=0+200+800 !always-show-logo=no !set-proc-title=yes locale-collate= ignore-warnings=
            proc-title-template={title}+{listen-addr}+{server-mode} crash-log-enabled=yes crash-memcheck-enabled=yes
            !server_cpulist= !bio_cpulist= !aof_rewrite_cpulist= !bgsave_cpulist= !enable-module-command=no|yes|local
            !syslog-ident=redis !syslog-facility=local0|local1|local2|local3|local4|local5|local6|local7|user
            activedefrag=no active-defrag-cycle-min=1:1..99 active-defrag-cycle-max=25:1..99
            active-defrag-threshold-lower=10:0..1000 active-defrag-threshold-upper=100:0..1000
            active-defrag-ignore-bytes=104857600b active-defrag-max-scan-fields=1000
            maxmemory-eviction-tenacity=10:0..100
            lazyfree-lazy-eviction=no lazyfree-lazy-expire=no lazyfree-lazy-server-del=no lazyfree-lazy-user-del=no
            lazyfree-lazy-user-flush=no replica-lazy-flush=no
            hash-max-listpack-entries=128 hash-max-listpack-value=64b list-compress-depth=0
            list-max-listpack-size=-2:-2147483648..2147483647
            set-max-intset-entries=512 set-max-listpack-entries=128 set-max-listpack-value=64
            zset-max-listpack-entries=128 zset-max-listpack-value=64b
            rdbcompression=yes !rdbchecksum=yes rdb-del-sync-files=no rdb-save-incremental-fsync=yes
            sanitize-dump-payload=no|yes|clients repl-diskless-sync=yes repl-diskless-sync-delay=0
            repl-diskless-sync-max-replicas=0 repl-diskless-load=disabled|on-empty-db|swapdb|flushdb|flush-before-load
            repl-disable-tcp-nodelay=no repl-backlog-ttl=0 replica-ignore-disk-write-errors=no
            propagation-error-behavior=ignore|panic|panic-on-replicas tls-dh-params-file=
            no-appendfsync-on-rewrite=no
            aof-use-rdb-preamble=yes aof-timestamp-enabled=no aof-rewrite-incremental-fsync=yes
            !cluster-config-file=nodes.conf !cluster-port=0:0..65535 cluster-node-timeout=15000
            cluster-require-full-coverage=yes cluster-replica-no-failover=no cluster-replica-validity-factor=10
            cluster-allow-reads-when-down=no cluster-allow-pubsubshard-when-down=yes cluster-allow-replica-migration=yes
            cluster-migration-barrier=1 cluster-link-sendbuf-limit=0b cluster-announce-ip= cluster-announce-hostname=
            cluster-announce-human-nodename= cluster-announce-port=0:0..65535 cluster-announce-tls-port=0:0..65535
            cluster-announce-bus-port=0:0..65535 cluster-preferred-endpoint-type=ip|hostname|unknown-endpoint
            """;

    /** Those that Redis 7.2 hides too, then those of Redis 8.8 and Valkey 9.1. */
    private static final String HARMLESS_AND_HIDDEN = """
            use-exit-on-panic=no aof-disable-auto-gc=no watchdog-period=0
            cluster-ping-interval=0 loading-process-events-interval-bytes=2097152
            !server-cpulist= !bio-cpulist= !aof-rewrite-cpulist= !bgsave-cpulist= active-defrag-cycle-us=500
            aof-load-corrupt-tail-max-size=0b array-slice-size=4096 array-sparse-kmax=10 array-sparse-kmin=5
            cluster-announce-client-ipv4= cluster-announce-client-ipv6= cluster-announce-client-port=0
            cluster-announce-client-tls-port=0 cluster-blacklist-ttl=60 cluster-compatibility-sample-ratio=0
            cluster-config-save-behavior=sync cluster-databases=1 cluster-manual-failover-timeout=5000
            cluster-slot-migration-handoff-max-lag-bytes=1048576b cluster-slot-migration-log-max-len=1000
            cluster-slot-migration-write-pause-timeout=10000 cluster-slot-stats-enabled=no|yes|cpu|net|mem
            commandlog-large-reply-max-len=128 commandlog-large-request-max-len=128
            commandlog-reply-larger-than=1048576:-1..2147483647 commandlog-request-larger-than=1048576:-1..2147483647
            dual-channel-replication-enabled=no extended-redis-compatibility=no hide-user-data-from-log=no
            key-memory-histograms=no log-format=legacy log-timestamp-format=legacy lookahead=16
            max-new-connections-per-cycle=10 max-new-tls-connections-per-cycle=1 mptcp=no repl-mptcp=no
            prefetch-batch-max-size=16 rdb-version-check=strict|relaxed rdma-bind= rdma-rx-size=1048576b
            rdma-completion-vector=-1:-1..1024 replica-full-sync-buffer-limit=0b
            slot-migration-max-failover-repl-bytes=0b slowlog-entry-max-argc=32 slowlog-entry-max-string-len=128b
            stream-idmp-duration=100 stream-idmp-maxsize=100 tls-auto-reload-interval=0
            vset-force-single-threaded-execution=no
            """;

    private static final Format<String> ANY_TEXT = new Format<>((words, _) -> String.join(" ", words), text -> text);

    private final Registry registry;

    InertSettings(Registry registry) {
        this.registry = registry;
    }

    void declare() {
        declare(OFF, true, _ -> {});
        declare(OFF_IN_NEWER_SERVERS, true, registry::hide);
        declare(HARMLESS, false, _ -> {});
        declare(HARMLESS_AND_HIDDEN, false, registry::hide);
    }

    private void declare(String table, boolean onlyDefault, Consumer<Setting<?>> then) {
        for (String entry : Format.words(List.of(table))) {
            boolean fixed = entry.startsWith("!");
            String name = entry.substring(fixed ? 1 : 0, entry.indexOf('='));
            String kind = entry.substring(entry.indexOf('=') + 1);
            if (!registry.byName.containsKey(name)) {
                then.accept(onlyDefault ? declare(name, fixed, Format.only(kind), kind) : declare(name, fixed, kind));
            }
        }
    }

    private Setting<?> declare(String name, boolean fixed, String kind) {
        if (kind.equals("yes") || kind.equals("no")) {
            return declare(name, fixed, Format.YES_NO, kind.equals("yes"));
        }
        if (kind.contains("|")) {
            String[] choices = kind.split("\\|", -1);
            return declare(name, fixed, Format.oneOf(choices), choices[0]);
        }
        if (kind.contains(":")) {
            String[] numbers = kind.replace("..", ":").split(":", -1);
            Format<Integer> range = Format.integer(Integer.parseInt(numbers[1]), Integer.parseInt(numbers[2]));
            return declare(name, fixed, range, Integer.parseInt(numbers[0]));
        }
        if (kind.isEmpty() || kind.contains("+") || !Character.isDigit(kind.charAt(0))) {
            return declare(name, fixed, ANY_TEXT, kind.replace('+', ' '));
        }
        return kind.endsWith("b")
                ? declare(name, fixed, Format.BYTES, Format.parseMemory(kind))
                : declare(name, fixed, Format.atLeast(0), Long.parseLong(kind));
    }

    private <T> Setting<T> declare(String name, boolean fixed, Format<T> format, T value) {
        return fixed ? registry.fixed(name, format, value) : registry.live(name, format, value);
    }
}
