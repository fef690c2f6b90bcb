package io.redisha.operator.api;

/** Pieces of validation rules. An annotation takes only constants, so each field has its own. */
final class Cel {
    static final String IS_BYTES =
            "(type(self) == int || self.matches('^[0-9]{1,15}([.][0-9]{1,3})?([KMGT]i|[kMGT])?$'))";
    static final String BYTES = "(type(self) == int ? double(self) : quantity(self).asApproximateFloat())";
    static final String KI = "1024.0";
    static final String MI = "1048576.0";
    static final String GI = "1073741824.0";

    static final String IS_OBJECT_NAME = "self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')";

    private static final String MATCHES_DURATION = ".matches('^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h)){1,3}$')";
    static final String IS_DURATION = "self" + MATCHES_DURATION;

    // A malformed value counts as zero in a rule over several fields, so that only its own rule reports it.
    static final String RECONNECT_SECONDS =
            "(self.reconnectTime" + MATCHES_DURATION + " ? double(duration(self.reconnectTime).getSeconds()) : 0.0)";
    static final String WRITE_RATE = "(type(self.writeRate) == int ? double(self.writeRate)"
            + " : isQuantity(self.writeRate) ? quantity(self.writeRate).asApproximateFloat() : 0.0)";
    private static final String MAX_MEMORY = "(type(self.maxMemory) == int ? double(self.maxMemory)"
            + " : isQuantity(self.maxMemory) ? quantity(self.maxMemory).asApproximateFloat() : 0.0)";
    static final String STATED_VOLUME = "(type(self.storage.size) == int ? double(self.storage.size)"
            + " : isQuantity(self.storage.size) ? quantity(self.storage.size).asApproximateFloat() : 0.0)";

    // This repeats RedisHASpec.leastVolumeBytes for the API server.
    static final String NEEDED_VOLUME = "(" + MAX_MEMORY + " * 3.0 + 128.0 * " + MI + ")";

    static final String HAS_NO_OWNED_ANNOTATION = "self.all(k, !k.contains('redisha.io/'))";
    static final String HAS_NO_OWNED_LABEL = HAS_NO_OWNED_ANNOTATION
            + " && self.all(k, !k.matches('^app[.]kubernetes[.]io/(name|instance|component|managed-by)$'))";
    static final String OWNED_ANNOTATIONS = "the operator owns the keys under redisha.io";
    static final String OWNED_LABELS =
            OWNED_ANNOTATIONS + ", and app.kubernetes.io/name, instance, component and managed-by";

    /** Whether the config key {@code k} is the operator's: topology, identity, access, files or memory. */
    static final String IS_OWNED_KEY =
            "k.matches('^(?i)(tls-|source)') || k.lowerAscii().replace('slave', 'replica') in ["
                    + "'replicaof', 'replica-priority', 'replica-read-only', 'replica-announced', 'replica-announce-ip',"
                    + " 'replica-announce-port', 'min-replicas-to-write', 'min-replicas-max-lag', 'repl-backlog-size',"
                    + " 'repl-backlog-ttl', 'group-name', 'group-members', 'sentinel', 'cluster-enabled', 'acknowledge',"
                    + " 'maxmemory', 'client-output-buffer-limit', 'client-query-buffer-limit', 'proto-max-bulk-len',"
                    + " 'port', 'http-port', 'tls-port', 'bind', 'unixsocket', 'protected-mode',"
                    + " 'requirepass', 'requirepass-file', 'masterauth', 'masterauth-file', 'masteruser', 'user', 'aclfile',"
                    + " 'primaryauth', 'primaryuser', 'include-live',"
                    + " 'rename-command', 'dir', 'dbfilename', 'save', 'include', 'loadmodule', 'logfile', 'pidfile',"
                    + " 'daemonize', 'shutdown-timeout', 'set-aside', 'appendonly', 'appendfsync', 'appendfilename',"
                    + " 'appenddirname', 'aof-load-truncated', 'auto-aof-rewrite-percentage', 'auto-aof-rewrite-min-size']";

    private Cel() {}
}
