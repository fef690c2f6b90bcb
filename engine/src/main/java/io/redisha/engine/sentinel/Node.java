package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;

/** A master or a replica, and what it last said of itself. */
final class Node extends Instance {
    private static final long INFO_PERIOD_MILLIS = 1_000;

    private final Subscription subscription;
    private NodeInfo info = NodeInfo.UNKNOWN;
    private long askedMark;
    private long answeredMark;
    private long askedAt = Context.LONG_AGO;
    private long infoAt;
    private long roleSince;

    Node(Group group, Address address) {
        super(group, address);
        subscription = new Subscription(this);
        infoAt = context.now();
        roleSince = context.now();
    }

    @Override
    void advance() {
        super.advance();
        if (isConnected()) {
            subscription.advance();
            poll(INFO_PERIOD_MILLIS);
        }
    }

    NodeInfo info() {
        return info;
    }

    long millisSinceInfo() {
        return context.now() - infoAt;
    }

    long roleSince() {
        return roleSince;
    }

    /** Whether {@link #info} was asked for after the mark. */
    boolean hasReportedSince(long mark) {
        return answeredMark > mark;
    }

    /** As {@link #hasReportedSince}, on the present connection, and asks if that is needed. */
    boolean refreshSince(long mark) {
        if (isConnected() && askedMark < mark) {
            askInfo(() -> {});
        }
        return isConnected() && hasReportedSince(mark);
    }

    /** Keeps {@link #info} at most this old, for as long as it is called. */
    void poll(long periodMillis) {
        if (isConnected() && answeredMark == askedMark && context.reached(askedAt + periodMillis)) {
            askInfo(() -> {});
        }
    }

    /** Makes a change of role last, and makes its clients look for the master again. */
    void settleRole() {
        tell("CLIENT", "KILL", "TYPE", "normal");
        tell("CLIENT", "KILL", "TYPE", "pubsub");
        tell("CONFIG", "REWRITE");
    }

    @Override
    void identify(Runnable recognised) {
        askInfo(recognised);
    }

    private void askInfo(Runnable then) {
        long mark = context.mark();
        askedMark = mark;
        askedAt = context.now();
        connection.send(answer -> onInfo(answer, mark, then), nameOf("INFO"));
    }

    private void onInfo(Answer answer, long mark, Runnable then) {
        NodeInfo next = answer.isError() ? NodeInfo.UNKNOWN : NodeInfo.parse(answer.text());
        String groupName = group.settings().groupName();
        if (!groupName.isEmpty() && !(next.groupName().equals(groupName) && next.goesBy(address))) {
            complain(answer.isError() ? "refuses INFO: " + answer.text() : "leads to another node than the one meant");
            connection.close();
            return;
        }
        if (!info.runId().isEmpty() && !next.runId().isEmpty() && !info.runId().equals(next.runId())) {
            group.publish(Event.REBOOT, describe());
        }
        if (next.isMaster() != info.isMaster()) {
            roleSince = context.now();
        }
        info = next;
        infoAt = context.now();
        answeredMark = mark;
        then.run();
    }

    /** A master that has paused writes holds PUBLISH, and with it the pings that follow. */
    @Override
    boolean takesHellos() {
        return !info.isHandingOver() && !group.failover.isPromoting();
    }

    @Override
    String describe() {
        return this == group.master()
                ? "master " + group.locate()
                : "slave " + announced() + " " + hostAndPort() + " @ " + group.locate();
    }

    @Override
    Credentials credentials() {
        return group.settings().credentials();
    }

    @Override
    String nameOf(String command) {
        return group.settings().nameOf(command);
    }

    @Override
    void disconnect() {
        super.disconnect();
        subscription.close();
    }
}
