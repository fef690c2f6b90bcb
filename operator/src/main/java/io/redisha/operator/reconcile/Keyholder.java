package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.Secret;
import io.redisha.operator.access.Delivery;
import io.redisha.operator.access.Keyring;
import io.redisha.operator.access.Rekeying;
import io.redisha.operator.access.Secrets;
import io.redisha.operator.access.Unusable;
import io.redisha.operator.plan.Cause;
import io.redisha.operator.resources.Blueprint;
import io.redisha.operator.resources.InternalSecret;
import io.redisha.operator.resources.Names;
import io.redisha.operator.resources.OperatorLogin;
import io.redisha.operator.topology.Member;
import io.redisha.operator.topology.Topology;
import io.redisha.operator.topology.Wire;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import redis.clients.jedis.exceptions.JedisException;

/** Keeps one group's two Secrets in step with its spec, and sees that its pods get them. */
final class Keyholder {
    /** The kubelet refreshes a pod's volumes when the pod changes, and otherwise only every minute or so. */
    private static final String NUDGE_ANNOTATION = "redisha.io/refresh-secret";

    private static final Duration NUDGE_AGAIN_AFTER = Duration.ofSeconds(2);
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int PASSWORD_BYTES = 24;

    /** @param waiting what is under way and needs nobody */
    record Outcome(Optional<Cause> obstacle, Optional<Cause> waiting) {
        static final Outcome NONE = new Outcome(Optional.empty(), Optional.empty());
    }

    private final SecretStore store = new SecretStore();
    private final Map<List<String>, String> objections = new HashMap<>();
    private Keyring keyring;
    private Instant nudgedAt = Instant.EPOCH;

    /** @throws Blocked if there is no keyring, and none can be made */
    Keyholder(GroupApi api, boolean hasPods, Instant now) {
        store.expire(api, now);
        String name = InternalSecret.name(api.names());
        Optional<Secret> stored = store.own(api, name);
        // Pods that are running have passwords already, and new ones would split the group.
        if (stored.isEmpty() && hasPods) {
            throw new Blocked(
                    "SecretMissing",
                    "Secret " + name + " is missing, and pods that use it still exist."
                            + " Restore it, or delete this RedisHA and apply it again: its volumes are kept");
        }
        try {
            keyring = stored.map(Keyring::storedIn).orElseGet(rekeying(api, now)::first);
        } catch (Unusable e) {
            throw new Blocked(e.reason(), String.valueOf(e.getMessage()));
        }
    }

    OperatorLogin login() {
        return keyring.login();
    }

    /** @throws Blocked if a Secret cannot be written */
    Outcome tend(GroupApi api, Blueprint blueprint, Topology topology, Wire wire, Instant now) {
        store.expire(api, now);
        store.own(api, InternalSecret.name(api.names())).ifPresent(this::takeUp);
        Rekeying rekeying = rekeying(api, now);
        Keyring next = rekeying.next(
                keyring, topology, blueprint.settings().inForce().members(), rules -> trial(rules, topology, wire));
        store.write(api, blueprint.internalSecret(next.internalData()));
        boolean changed = !next.equals(keyring);
        keyring = next;

        var delivery = new Delivery(keyring, topology);
        Names names = api.names();
        // Applications are told a password only once it works.
        if (delivery.isComplete() || store.own(api, names.secret()).isEmpty()) {
            store.write(api, blueprint.secret(keyring.connectionData(names)));
        }
        if (changed) {
            nudge(api, Stream.concat(topology.nodes().stream(), topology.sentinels().stream()), now);
        } else if (now.isAfter(nudgedAt.plus(NUDGE_AGAIN_AFTER))) {
            nudge(api, delivery.awaited().stream().filter(Keyholder::hasOlderFile), now);
        }
        return new Outcome(
                rekeying.faults().stream()
                        .findFirst()
                        .or(delivery::refusal)
                        .map(fault -> new Cause(fault.reason(), String.valueOf(fault.getMessage()))),
                waiting(delivery, rekeying));
    }

    /** The Secret is the record. What is remembered of it serves to mend it. */
    private void takeUp(Secret stored) {
        try {
            keyring = Keyring.storedIn(stored);
        } catch (Unusable _) {
            // The next write puts it back.
        }
    }

    private static Optional<Cause> waiting(Delivery delivery, Rekeying rekeying) {
        String pods = delivery.awaited().stream().map(Member::name).collect(Collectors.joining(", "));
        return pods.isEmpty() && !rekeying.isUnfinished()
                ? Optional.empty()
                : Optional.of(new Cause(
                        "ChangingAccess", "Changing users, TLS or the source" + (pods.isEmpty() ? "" : " on " + pods)));
    }

    private static boolean hasOlderFile(Member<?> member) {
        return member.says(report -> !report.liveFile().digest().isEmpty()
                && report.liveFile().error().isEmpty());
    }

    private void nudge(GroupApi api, Stream<? extends Member<?>> members, Instant now) {
        members.map(member -> member.pod()).filter(pod -> pod.ip() != null).forEach(pod -> {
            nudgedAt = now;
            api.pods().annotate(pod, NUDGE_ANNOTATION, now.toString());
        });
    }

    private Optional<String> trial(List<String> rules, Topology topology, Wire wire) {
        try {
            return Optional.ofNullable(objections.get(rules))
                    .or(() -> topology.nodes().stream()
                            .filter(Member::answers)
                            .findFirst()
                            .map(node -> {
                                String objection =
                                        wire.tryRules(node.pod(), rules).orElse("");
                                // Accepted rules go into the keyring, and are not asked about again.
                                if (!objection.isEmpty()) {
                                    objections.put(rules, objection);
                                }
                                return objection;
                            }));
        } catch (JedisException _) {
            return Optional.empty();
        }
    }

    private Rekeying rekeying(GroupApi api, Instant now) {
        return new Rekeying(api.resource(), new Secrets(name -> store.get(api, name)), Keyholder::newPassword, now);
    }

    private static String newPassword() {
        byte[] bytes = new byte[PASSWORD_BYTES];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
