package io.redisha.engine.replication;

import io.redisha.engine.config.Settings;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.persistence.Snapshotter;
import io.redisha.engine.store.Keyspace;
import java.util.List;
import java.util.random.RandomGenerator;

/** The parts of a data node that replication works with. */
public record Node(
        EventLoop loop,
        Disk disk,
        Settings settings,
        Keyspace keyspace,
        Snapshotter snapshotter,
        RandomGenerator random) {
    /** The port keeps apart servers that share a folder, and a fixed name leaves at most one file after crashes. */
    String temporaryName(String purpose) {
        return settings.snapshotName.get() + "." + settings.peerPort() + "." + purpose;
    }

    /** The command that opens a connection to another node, or nothing if there is no password. */
    List<String> authentication() {
        return authentication(settings.masterUser.get(), settings.masterPassword.get());
    }

    List<String> sourceAuthentication() {
        return authentication(settings.source.user.get(), settings.source.password.get());
    }

    private static List<String> authentication(String user, String password) {
        if (password.isEmpty()) {
            return List.of();
        }
        return user.isEmpty() ? List.of("AUTH", password) : List.of("AUTH", user, password);
    }

    /** Whether the data exceeds {@code maxmemory}, even without what is waiting to be freed. */
    boolean isOverMemory() {
        long limit = settings.maxMemory.get();
        if (limit == 0 || keyspace.usedBytes() <= limit) {
            return false;
        }
        keyspace.reclaimAll();
        return keyspace.usedBytes() > limit;
    }

    long nowMillis() {
        return loop.monotonicMillis();
    }

    long timeoutMillis() {
        return 1000L * settings.replicationTimeoutSeconds.get();
    }
}
