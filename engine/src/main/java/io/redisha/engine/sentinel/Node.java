package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;

/** A master or a replica, and what it last said of itself. */
final class Node extends Instance {
    /** A script is killed this many pings before it would make the node count as down. */
    private static final int PINGS_TO_RECOVER = 3;

    /** All that {@link NodeInfo} reads. The other sections cost a node most, and a failover asks many times. */
    private static final String[] NEEDED_SECTIONS = {"server", "persistence", "replication"};

    /** How often Redis Sentinel renews the text for INFO-CACHE. */
    private static final long WHOLE_INFO_PERIOD_MILLIS = 10_000;

    private final Subscription subscription;
    private NodeInfo info = NodeInfo.UNKNOWN;
    private String infoText = "";
    private long infoTextAt = Context.LONG_AGO;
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
            poll(context.millis(Timing.INFO_PERIOD));
        }
    }

    NodeInfo info() {
        return info;
    }

    /** Its last answer to a plain INFO, or "" if there is none. */
    String infoText() {
        return infoText;
    }

    long millisSinceInfoText() {
        return context.now() - infoTextAt;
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
        storeRole();
    }

    void storeRole() {
        tell("CONFIG", "REWRITE");
    }

    /** A node refuses this if the script has written, and is then failed over. */
    @Override
    void onBusy(String error) {
        if (silentMillis() >= group.settings().downAfterMillis() - PINGS_TO_RECOVER * group.pingPeriodMillis()) {
            complain("is busy with a script, and is asked to kill it");
            tell(error.contains("FUNCTION KILL") ? "FUNCTION" : "SCRIPT", "KILL");
        }
    }

    @Override
    void identify(Runnable recognised) {
        askInfo(recognised);
    }

    private void askInfo(Runnable then) {
        long mark = context.mark();
        askedMark = mark;
        askedAt = context.now();
        // A new connection may lead to a Redis before 7.0, which takes only one section.
        boolean whole = !isConnected() || !info.isEngine() || millisSinceInfoText() >= WHOLE_INFO_PERIOD_MILLIS;
        connection.send(
                answer -> onInfo(answer, whole, mark, then), nameOf("INFO"), whole ? new String[0] : NEEDED_SECTIONS);
    }

    private void onInfo(Answer answer, boolean whole, long mark, Runnable then) {
        if (closeIfLockedOut(answer)) {
            return;
        }
        NodeInfo next = answer.isError() ? NodeInfo.UNKNOWN : NodeInfo.parse(answer.text());
        String groupName = group.settings().groupName();
        // A busy node cannot say who it is, but one that has said so on this connection is still the same.
        boolean stillKnown = isConnected() && answer.isError("BUSY ");
        if (!groupName.isEmpty() && !stillKnown && !(next.groupName().equals(groupName) && next.goesBy(address))) {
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
        if (whole) {
            infoText = answer.isError() ? "" : answer.text();
            infoTextAt = context.now();
        }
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
