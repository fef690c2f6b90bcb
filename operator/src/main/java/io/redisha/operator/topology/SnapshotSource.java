package io.redisha.operator.topology;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.redisha.operator.resources.Component;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** A connection to a node that has every write that its group had acknowledged when it was looked for. */
public final class SnapshotSource implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotSource.class);
    private static final Duration SILENCE = Duration.ofMinutes(1);
    /** Longer than a failover, and than a Service takes to follow one. */
    private static final Duration SEARCH = Duration.ofSeconds(30);

    private static final Duration CATCH_UP = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Socket socket;
    private final Jedis jedis;
    private final Map<String, String> info;

    private SnapshotSource(Dialer dialer, String host) throws IOException {
        socket = dialer.socket(host, Component.DATA.port(), SILENCE);
        jedis = dialer.logIn(socket);
        info = NodeReport.infoFields(jedis.info());
    }

    /** A replica, or the master if there is none that has caught up. */
    public static SnapshotSource find(Dialer dialer, String masterHost, String replicasHost)
            throws IOException, InterruptedException {
        SnapshotSource master = master(dialer, masterHost);
        Optional<SnapshotSource> replica = replicaOf(master, dialer, replicasHost);
        if (replica.isPresent()) {
            master.close();
        }
        return replica.orElse(master);
    }

    private static SnapshotSource master(Dialer dialer, String host) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(SEARCH);
        String trouble;
        do {
            try {
                var node = new SnapshotSource(dialer, host);
                // An elected master that cannot commit may have been replaced without knowing it.
                if (node.report().isMaster()
                        && (node.report().quorum() == null || node.report().hasEnoughReplicas())) {
                    return node;
                }
                node.close();
                trouble = node.pod() + " is no master that commits";
            } catch (IOException | JedisException e) {
                trouble = e.toString();
            }
            Thread.sleep(PAUSE);
        } while (Instant.now().isBefore(deadline));
        throw new IOException("no master answers at " + host + ": " + trouble);
    }

    private static Optional<SnapshotSource> replicaOf(SnapshotSource master, Dialer dialer, String host)
            throws InterruptedException {
        Instant deadline = Instant.now().plus(CATCH_UP);
        while (!master.report().replicaLags().isEmpty() && Instant.now().isBefore(deadline)) {
            try {
                var node = new SnapshotSource(dialer, host);
                if (node.hasAllOf(master)) {
                    return Optional.of(node);
                }
                node.close();
            } catch (IOException | JedisException e) {
                LOG.debug("No replica answers", e);
            }
            Thread.sleep(PAUSE);
        }
        return Optional.empty();
    }

    private boolean hasAllOf(SnapshotSource master) {
        return report().activity() == NodeReport.Activity.FOLLOWING
                && field("master_replid").equals(master.field("master_replid"))
                && report().offset() >= master.report().offset();
    }

    public String pod() {
        return field("announced_address").replaceFirst("\\..*", "");
    }

    public long usedMemory() {
        return report().usedMemory();
    }

    /** The RDB file. The stream fails unless all of it arrives. */
    public InputStream open() throws IOException {
        try {
            jedis.sendCommand(() -> "REPLCONF".getBytes(US_ASCII), "rdb-only", "1", "capa", "eof");
        } catch (JedisException e) {
            throw new IOException(e.getMessage(), e);
        }
        socket.getOutputStream().write("SYNC\r\n".getBytes(US_ASCII));
        return SnapshotStream.afterSync(socket.getInputStream());
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private NodeReport report() {
        return NodeReport.parse(info, Map.of());
    }

    private String field(String name) {
        return info.getOrDefault(name, "");
    }
}
