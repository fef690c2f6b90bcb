package io.redisha.operator.topology;

import io.redisha.operator.resources.Component;
import io.redisha.operator.resources.OperatorLogin;
import io.redisha.operator.resources.Settings;
import io.redisha.operator.resources.Sizing;
import java.time.Duration;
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

    private final String group;
    private final String masterName;
    private final Dialer dialer;

    public Wire(String group, String masterName, String password) {
        this.group = group;
        this.masterName = masterName;
        this.dialer = new Dialer(new OperatorLogin("default", password, ""));
    }

    /** Ask for it anew for each connection, since it changes with the group's TLS. */
    public Dialer dialer() {
        return dialer;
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
        Map<String, String> info = NodeReport.fields(jedis.info().lines(), ':');
        String address = pod.host() + ":" + Component.DATA.port();
        if (!group.equals(info.get("group_name")) || !address.equals(info.get("announced_address"))) {
            throw new JedisException("another node answers at its address");
        }
        String[] owned = Stream.concat(Settings.LIVE_ON_NODE.stream(), Sizing.SETTINGS.stream())
                .toArray(String[]::new);
        return NodeReport.parse(info, jedis.configGet(owned));
    }

    SentinelReport askSentinel(Jedis jedis) {
        return SentinelReport.parse(jedis.sentinelMaster(masterName));
    }
}
