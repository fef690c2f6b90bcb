package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A sentinel as a pure state machine. Each input carries the time, and leads to calls of {@link Effects}. */
final class Machine {
    /** A group that was reset stays empty for this long, so that whoever asked for it can check the result. */
    private static final long RESET_REST_MILLIS = 100;

    /** The answer to is-master-down-by-addr. */
    record Verdict(boolean isDown, Vote vote) {}

    private record Waiter(long revision, Consumer<Boolean> then) {}

    private final Context context;
    private final Map<String, Group> groups = new LinkedHashMap<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private long tiltedSince = Context.NEVER;

    Machine(Identity self, long currentEpoch, RandomGenerator random, Effects effects, long now) {
        context = new Context(self, currentEpoch, random, effects, now);
    }

    /** When {@link #onTime} is next needed. Every input can change it. */
    long wakeAt() {
        return groups.values().stream().mapToLong(Group::wakeAt).min().orElse(Context.NEVER);
    }

    void onTime(long now) {
        setTime(now);
        groups.values().stream().filter(group -> group.wakeAt() <= now).forEach(Group::advance);
        reportTilt();
    }

    private void setTime(long now) {
        context.setTime(now);
        groups.values().forEach(Group::checkForPause);
        reportTilt();
    }

    private void reportTilt() {
        boolean tilted = groups.values().stream().anyMatch(group -> group.tilt.isOn());
        if (tilted != (tiltedSince != Context.NEVER)) {
            tiltedSince = tilted ? context.now() : Context.NEVER;
            String text = tilted ? "#tilt mode entered" : "#tilt mode exited";
            context.effects().publish(tilted ? Event.TILT : Event.TILT_END, text);
        }
    }

    void onOpen(long connection, Address local, Address remote, long now) {
        deliver(connection, now, open -> open.onOpen(connection, local, remote));
    }

    void onAnswer(long connection, Answer answer, long now) {
        deliver(connection, now, open -> open.onAnswer(answer));
    }

    void onClosed(long connection, boolean refused, long now) {
        deliver(connection, now, open -> open.onClosed(connection, refused));
    }

    private void deliver(long id, long now, Consumer<Connection> input) {
        setTime(now);
        Connection connection = context.connection(id);
        if (connection != null) {
            input.accept(connection);
            advance(connection.group);
        }
    }

    void onStored(long revision, boolean succeeded, long now) {
        setTime(now);
        if (succeeded) {
            context.onStored(revision);
        }
        List<Waiter> due =
                waiters.stream().filter(waiter -> waiter.revision() <= revision).toList();
        waiters.removeIf(waiter -> waiter.revision() <= revision);
        groups.values().forEach(this::advance);
        due.forEach(waiter -> waiter.then().accept(succeeded));
    }

    /** Stores the state, and tells whether that worked. */
    void store(Consumer<Boolean> then) {
        waiters.add(new Waiter(context.store(), then));
    }

    void onHello(Hello hello, long now) {
        group(hello.masterName()).ifPresent(group -> change(group, now, () -> group.onHello(hello)));
    }

    /**
     * Says whether the master at an address is down, and votes if the request names a candidate. A vote is answered
     * only once it is stored.
     */
    void onQuestion(Address master, Vote request, long now, Consumer<Verdict> answer) {
        List<Node> masters = groups.values().stream().map(Group::master).toList();
        Group group = Group.find(masters, master).map(node -> node.group).orElse(null);
        if (group == null) {
            answer.accept(new Verdict(false, Vote.NONE));
            return;
        }
        boolean wantsVote = Identity.isId(request.leader());
        change(group, now, () -> {
            group.detector.onAsked();
            if (wantsVote) {
                group.election.onRequest(request);
            }
        });
        boolean down = group.master().isDown() && !group.tilt.isOn();
        Vote vote = wantsVote ? group.election.vote() : Vote.NONE;
        if (!wantsVote || group.election.isVoteStored()) {
            answer.accept(new Verdict(down, vote));
        } else {
            store(stored -> answer.accept(new Verdict(down, stored ? vote : Vote.NONE)));
        }
    }

    void monitor(GroupState state, long now) {
        Group group = install(state, now);
        String text = group.master().describe() + " quorum " + state.settings().quorum();
        change(group, now, () -> group.publish(Event.MONITOR, text));
    }

    void remove(Group group, long now) {
        setTime(now);
        group.publish(Event.UNMONITOR, group.master().describe());
        group.disconnect();
        groups.remove(group.name);
        context.store();
    }

    /** Forgets the replicas and sentinels that were discovered, and any failover. The epochs stay. */
    void reset(Group group, long now) {
        GroupState old = group.state();
        setTime(now);
        group.disconnect();
        Group fresh = install(old.withoutDiscoveries(), now);
        fresh.master().connection.dialNoSoonerThan(now + RESET_REST_MILLIS);
        change(fresh, now, () -> fresh.publish(Event.RESET, fresh.master().describe()));
    }

    private Group install(GroupState state, long now) {
        setTime(now);
        Group group = new Group(context, state);
        groups.put(group.name, group);
        context.store();
        return group;
    }

    /** @param changes each changed setting with its value, as the event shows it */
    void configure(Group group, GroupSettings settings, List<String> changes, long now) {
        change(group, now, () -> {
            group.configure(settings);
            changes.forEach(text -> group.publish(Event.SET, group.master().describe() + " " + text));
        });
    }

    /** Changes how this sentinel presents itself, and lets the others know at once. */
    void present(Identity self, long now) {
        setTime(now);
        boolean mustLogIn = !self.credentials().equals(context.self.credentials());
        context.self = self;
        for (Group group : groups.values()) {
            group.electorate.applySettings();
            group.electorate.others().forEach(mustLogIn ? Peer::reconnect : Peer::helloNow);
            group.nodes().forEach(Node::helloNow);
            advance(group);
        }
    }

    void retime(Map<Timing, Long> changes, long now) {
        setTime(now);
        context.changedTimings.putAll(changes);
        groups.values().forEach(this::advance);
    }

    /** Replaces the crashes that were asked for before. */
    void simulate(Set<SimulatedCrash> crashes) {
        context.simulatedCrashes.clear();
        context.simulatedCrashes.addAll(crashes);
        for (SimulatedCrash crash : crashes) {
            context.effects().warn("As the leader of a failover, this sentinel will simulate a " + crash.label);
        }
    }

    /** Returns false if there is no node to fail over to. */
    boolean forceFailover(Group group, long now) {
        setTime(now);
        boolean started = group.failover.force();
        advance(group);
        return started;
    }

    private void change(Group group, long now, Runnable input) {
        setTime(now);
        input.run();
        advance(group);
    }

    private void advance(Group group) {
        group.advance();
        reportTilt();
    }

    Optional<Group> group(String name) {
        return Optional.ofNullable(groups.get(name));
    }

    List<Group> groups() {
        return List.copyOf(groups.values());
    }

    List<GroupState> states() {
        return groups.values().stream().map(Group::state).toList();
    }

    Identity self() {
        return context.self;
    }

    long millis(Timing timing) {
        return context.millis(timing);
    }

    /** Empty unless a group is in a tilt. */
    OptionalLong tiltMillis() {
        return tiltedSince == Context.NEVER ? OptionalLong.empty() : OptionalLong.of(context.now() - tiltedSince);
    }

    int simulatedCrashFlags() {
        return context.simulatedCrashes.stream().mapToInt(crash -> crash.flag).sum();
    }

    long currentEpoch() {
        return context.currentEpoch();
    }
}
