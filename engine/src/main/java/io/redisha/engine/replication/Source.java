package io.redisha.engine.replication;

import io.redisha.engine.command.InfoWriter;
import io.redisha.engine.config.SettingRefused;
import io.redisha.engine.config.SourceSettings;
import io.redisha.engine.net.Address;
import io.redisha.engine.quorum.Fields;
import io.redisha.engine.replication.SourceGauge.Reading;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes over the data of a server outside the group. Each member follows it directly and stays out of elections, so
 * when the setting goes they hold prefixes of one history, and found a group as any new members do.
 *
 * <p>A group's first promotion gives its data a generation, and a source never does. That is how a node knows, after any
 * restart, that its data is not a source's to replace.
 */
public final class Source {
    private static final Logger LOG = LoggerFactory.getLogger(Source.class);
    private static final int MAX_UNREACHED = 1024;

    private enum State {
        OFF,
        /** The setting is there, and the data is the group's own. */
        REFUSED,
        FOLLOWING,
        /** The node has all that the source had when {@code source-drain} was set, and takes no more. */
        DRAINED
    }

    private final Node node;
    private final SourceSettings settings;
    private final Replication replication;
    private final Deque<Reading> unreached = new ArrayDeque<>();
    private State state = State.OFF;
    private List<?> followedWith = List.of();
    private @Nullable SourceGauge gauge;
    private @Nullable Reading reached;
    private long sourceOffset = -1;
    private long drainFromMillis = Long.MAX_VALUE;
    private @Nullable Reading drainedAt;

    Source(Node node, Replication replication) {
        this.node = node;
        this.replication = replication;
        settings = node.settings().source;
    }

    /** Call it once the node's own data is loaded. */
    void start() {
        node.settings().enforce(_ -> {
            String refusal = state == State.OFF && settings.address.get().isPresent() ? refusal() : "";
            if (!refusal.isEmpty()) {
                throw new SettingRefused("source", refusal);
            }
        });
        node.settings().onChange(this::followSettings);
        followSettings();
    }

    /** Whether the node's role is left to the source, so that nothing else may change it. */
    public boolean isSet() {
        return state != State.OFF;
    }

    private String refusal() {
        if (node.settings().members.get().isEmpty()) {
            return "only a node with group-members follows a source";
        }
        boolean own = replication.stream().history().generation() > 0
                || replication.member().marker().group() != Fields.NO_ID;
        return own ? "this node holds its group's own data, which a source must not replace" : "";
    }

    private void followSettings() {
        Address address = settings.address.get().orElse(null);
        if (address == null) {
            letGo();
            return;
        }
        if (state == State.OFF && !refusal().isEmpty()) {
            LOG.error("Not following the source {}: {}", address, refusal());
            state = State.REFUSED;
        }
        // More memory is worth another try at once.
        List<?> conditions = List.of(
                address,
                node.sourceAuthentication(),
                settings.tls.get(),
                settings.drain.get(),
                node.settings().maxMemory.get());
        if (state != State.REFUSED && !conditions.equals(followedWith)) {
            follow(address, conditions);
        }
    }

    private void follow(Address address, List<?> conditions) {
        boolean sameSource = state == State.FOLLOWING && address.equals(replication.masterAddress());
        followedWith = conditions;
        state = State.FOLLOWING;
        drainFromMillis = settings.drain.get() ? node.nowMillis() : Long.MAX_VALUE;
        drainedAt = null;
        closeGauge();
        gauge = new SourceGauge(node, address, this::onReading);
        if (!sameSource || replication.upstream().state() == MasterLink.State.CLOSED) {
            replication.upstream().forgetSyncFailures();
            replication.follow(address);
        }
    }

    private void letGo() {
        if (state == State.OFF) {
            return;
        }
        LOG.info("The source is no longer followed, so this node can be made master");
        closeGauge();
        replication.stepDown();
        if (!replication.member().needsElection()) {
            // Sentinels then compare every member's data, instead of trusting a replica that stayed up.
            replication.upstream().markUnsynced();
        }
        state = State.OFF;
        followedWith = List.of();
    }

    private void onReading(Reading reading) {
        sourceOffset = reading.offset();
        unreached.removeIf(earlier -> !earlier.historyId().equals(reading.historyId()));
        if (unreached.size() == MAX_UNREACHED) {
            unreached.removeLast();
        }
        unreached.add(reading);
        review();
    }

    void tick() {
        if (gauge != null) {
            gauge.tick();
            review();
        }
    }

    private void review() {
        while (!unreached.isEmpty() && holds(unreached.element())) {
            reached = unreached.remove();
            if (drainedAt == null && reached.askedAtMillis() >= drainFromMillis) {
                drainedAt = reached;
            }
        }
        if (drainedAt != null && !holds(drainedAt)) {
            drainedAt = null;
        }
        AppendLog log = replication.log();
        if (drainedAt != null && (!log.isOn() || log.durableOffset() >= drainedAt.offset())) {
            // A source that is now stopped and started empty must not take the data with it.
            LOG.info("The source is drained, at offset {}", replication.stream().offset());
            state = State.DRAINED;
            closeGauge();
            replication.stepDown();
        }
    }

    private boolean holds(Reading reading) {
        ReplicationStream stream = replication.stream();
        return replication.hasSynced()
                && stream.history().id().equals(reading.historyId())
                && stream.offset() >= reading.offset();
    }

    void closeGauge() {
        if (gauge != null) {
            gauge.close();
            gauge = null;
        }
    }

    void describe(InfoWriter info) {
        if (state == State.OFF) {
            return;
        }
        long lagMillis = reached == null ? -1 : node.nowMillis() - reached.askedAtMillis();
        long offset = replication.stream().offset();
        info.field("source_state", publicState())
                .field("source_lag_ms", state == State.DRAINED ? 0 : lagMillis)
                .field("source_lag_bytes", sourceOffset < 0 ? -1 : Math.max(0, sourceOffset - offset))
                .field("source_error", withoutArguments(error()));
    }

    private String publicState() {
        Upstream upstream = replication.upstream();
        if (state != State.FOLLOWING || upstream.isUp()) {
            return state.name().toLowerCase(Locale.ROOT);
        }
        if (!upstream.syncFailure().isEmpty()) {
            return "unholdable";
        }
        return upstream.isSyncing() ? "syncing" : "connecting";
    }

    private String error() {
        Upstream upstream = replication.upstream();
        if (state == State.REFUSED) {
            return refusal();
        }
        if (gauge == null) {
            return "";
        }
        if (upstream.isUp()) {
            return gauge.failure();
        }
        if (!upstream.syncFailure().isEmpty()) {
            return upstream.syncFailure();
        }
        return upstream.isSyncing() ? "" : upstream.lastFailure();
    }

    /** The error for an unknown command quotes its arguments, which are a password or data. */
    static String withoutArguments(String error) {
        return error.replaceFirst("(?s), with args beginning with.*", "");
    }
}
