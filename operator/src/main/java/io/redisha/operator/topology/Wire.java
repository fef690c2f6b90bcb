package io.redisha.operator.topology;

import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.OperatorLogin;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.resources.Sizing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** The commands that the operator sends. It dials pod addresses, because a name may be cached for a pod long gone. */
public final class Wire {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final String TRIAL_USER = "redisha-trial";

    private final String group;
    private final String masterName;
    private volatile Dialer dialer;

    public Wire(String group, String masterName, OperatorLogin login) {
        this.group = group;
        this.masterName = masterName;
        this.dialer = new Dialer(login);
    }

    /** Returns whether that changes between clear text and TLS, so that open connections are of the wrong kind. */
    public boolean logInWith(OperatorLogin login) {
        OperatorLogin former = dialer.login();
        if (!former.equals(login)) {
            dialer = new Dialer(login);
        }
        return former.trusted().isEmpty() != login.trusted().isEmpty();
    }

    /** Returns the node's reason if it refuses the setting. */
    public Optional<String> trySetting(PodState node, String name, String value) {
        try (Jedis jedis = connect(node, Component.DATA)) {
            try {
                jedis.configSet(name, value);
                return Optional.empty();
            } catch (JedisDataException refusal) {
                return Optional.of(String.valueOf(refusal.getMessage()));
            }
        }
    }

    /** Returns the node's reason if it refuses the ACL rules. The user that they are tried on cannot log in. */
    public Optional<String> tryRules(PodState node, List<String> rules) {
        try (Jedis jedis = connect(node, Component.DATA)) {
            try {
                jedis.aclSetUser(
                        TRIAL_USER,
                        Stream.concat(Stream.of("reset"), rules.stream()).toArray(String[]::new));
            } catch (JedisDataException refusal) {
                // Any other error, such as BUSY, says nothing about the rules.
                if (!String.valueOf(refusal.getMessage()).startsWith("ERR")) {
                    throw refusal;
                }
                return Optional.of(String.valueOf(refusal.getMessage()));
            }
            jedis.aclDelUser(TRIAL_USER);
            return Optional.empty();
        }
    }

    public void configure(PodState node, Map<String, String> settings) {
        try (Jedis jedis = connect(node, Component.DATA)) {
            settings.forEach(jedis::configSet);
        }
    }

    public void compact(PodState node) {
        try (Jedis jedis = connect(node, Component.DATA)) {
            jedis.bgrewriteaof();
        }
    }

    public void tune(PodState sentinel, Map<String, String> settings) {
        try (Jedis jedis = connect(sentinel, Component.SENTINEL)) {
            jedis.sentinelSet(masterName, settings);
        }
    }

    public void switchOver(PodState sentinel) {
        try (Jedis jedis = connect(sentinel, Component.SENTINEL)) {
            jedis.sentinelFailover(masterName);
        }
    }

    Jedis connect(PodState pod, Component component) {
        return dialer.connect(Objects.requireNonNull(pod.ip()), component.port(), PATIENCE);
    }

    NodeReport askNode(Jedis jedis, PodState pod) {
        Map<String, String> info = NodeReport.infoFields(jedis.info());
        String address = pod.host() + ":" + Component.DATA.port();
        if (!group.equals(info.get("group_name")) || !address.equals(info.get("announced_address"))) {
            throw new JedisException("another node answers at its address");
        }
        String[] owned = Stream.concat(Settings.LIVE_ON_NODE.stream(), Sizing.SETTINGS.stream())
                .toArray(String[]::new);
        return NodeReport.parse(info, jedis.configGet(owned));
    }

    SentinelReport askSentinel(Jedis jedis) {
        return SentinelReport.parse(jedis.sentinelMaster(masterName), NodeReport.infoFields(jedis.info("server")));
    }
}
