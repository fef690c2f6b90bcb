package io.redisha.operator.topology;

import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.OperatorLogin;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.resources.Sizing;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
    private volatile Set<String> watchedConfig = Set.of();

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

    /** From now on, nodes report these settings beside those that the operator owns. */
    public void watchConfig(Set<String> names) {
        watchedConfig = Set.copyOf(names);
    }

    /** Returns the node's reason if it refuses the setting. */
    public Optional<String> trySetting(PodState node, String name, String value) {
        try (Jedis jedis = connect(node, Component.DATA)) {
            return objection(() -> jedis.configSet(name, value));
        }
    }

    /** Sets the entries that the node accepts, and returns the watched ones in the form in which it now reports them. */
    public Map<String, String> applyConfig(PodState node, Map<String, String> config) {
        try (Jedis jedis = connect(node, Component.DATA)) {
            // What a node refuses here needs a restart, which the rollout sees to.
            config.forEach((name, value) -> objection(() -> jedis.configSet(name, value)));
            var reported = new HashMap<>(settings(jedis));
            reported.keySet().retainAll(config.keySet());
            return reported;
        }
    }

    /** Returns the node's reason if it refuses the ACL rules. The user that they are tried on cannot log in. */
    public Optional<String> tryRules(PodState node, List<String> rules) {
        String[] fresh = Stream.concat(Stream.of("reset"), rules.stream()).toArray(String[]::new);
        try (Jedis jedis = connect(node, Component.DATA)) {
            Optional<String> objection = objection(() -> jedis.aclSetUser(TRIAL_USER, fresh));
            if (objection.isEmpty()) {
                jedis.aclDelUser(TRIAL_USER);
            }
            return objection;
        }
    }

    /** A node's ERR reply. Any other error, such as BUSY, says nothing about the command's arguments, and is thrown. */
    static Optional<String> objection(Runnable command) {
        try {
            command.run();
            return Optional.empty();
        } catch (JedisDataException refusal) {
            String message = String.valueOf(refusal.getMessage());
            if (!message.startsWith("ERR")) {
                throw refusal;
            }
            return Optional.of(message);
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
        return NodeReport.parse(info, settings(jedis));
    }

    private Map<String, String> settings(Jedis jedis) {
        return jedis.configGet(Stream.of(Settings.LIVE_ON_NODE, Sizing.SETTINGS, watchedConfig)
                .flatMap(Collection::stream)
                .toArray(String[]::new));
    }

    SentinelReport askSentinel(Jedis jedis) {
        return SentinelReport.parse(jedis.sentinelMaster(masterName), NodeReport.infoFields(jedis.info("server")));
    }
}
