package io.redisha.operator.topology;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.commands.ProtocolCommand;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.FailoverParams;

/** The commands that a person sends to a data node, through a port that is forwarded to this machine. */
public record Console(Dialer dialer, int localPort) {
    private static final Duration ANSWER_PATIENCE = Duration.ofSeconds(5);
    /** A candidate first fetches what the others have. */
    private static final Duration ELECTION_PATIENCE = Duration.ofMinutes(2);
    /** Writes wait this long at most for the successor to catch up. */
    private static final Duration CATCH_UP = Duration.ofSeconds(5);

    private static final String GAVE_WAY = "TRYAGAIN ";

    public NodeReport report() {
        try (Jedis jedis = connect(ANSWER_PATIENCE)) {
            return NodeReport.parse(NodeReport.infoFields(jedis.info()), Map.of());
        }
    }

    /** Begins the handover, and does not wait for it. */
    public void handOverTo(String host, int port) {
        try (Jedis jedis = connect(ANSWER_PATIENCE)) {
            jedis.failover(FailoverParams.failoverParams().to(host, port).timeout(CATCH_UP.toMillis()));
        }
    }

    /** Returns the node's reason if its election gave way to another. */
    public Optional<String> forcePromotion() {
        ProtocolCommand quorum = () -> "QUORUM".getBytes(US_ASCII);
        try (Jedis jedis = connect(ELECTION_PATIENCE)) {
            jedis.sendCommand(quorum, "FORCE");
            return Optional.empty();
        } catch (JedisDataException refusal) {
            String message = String.valueOf(refusal.getMessage());
            if (!message.startsWith(GAVE_WAY)) {
                throw refusal;
            }
            return Optional.of(message.substring(GAVE_WAY.length()));
        }
    }

    private Jedis connect(Duration patience) {
        return dialer.connect(InetAddress.getLoopbackAddress().getHostAddress(), localPort, patience);
    }
}
