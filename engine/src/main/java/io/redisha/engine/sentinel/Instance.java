package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import org.jspecify.annotations.Nullable;

/** A data node or another sentinel: its connection, the pings that tell whether it is there, and our hellos to it. */
abstract sealed class Instance implements Connection.Listener permits Node, Peer {
    /** When it is looked at anew, even one that has long been silent gets this much time to answer. */
    private static final long FRESH_CHANCE_MILLIS = 1_000;

    final Group group;
    final Context context;
    final Address address;
    final Connection connection;

    private @Nullable Address resolved;
    private String localHost = "";
    private boolean recognised;
    private boolean refused;
    private boolean pingPending;
    private long pingAt = Context.LONG_AGO;
    private long helloAt = Context.LONG_AGO;
    private long replyAt;
    private long validReplyAt;
    private long silentSince;
    private long downSince = Context.NEVER;
    private String lastComplaint = "";

    Instance(Group group, Address address) {
        this.group = group;
        this.context = group.context;
        this.address = address;
        this.connection = new Connection(group, address, this);
        replyAt = context.now();
        validReplyAt = context.now();
        silentSince = context.now();
    }

    /** How events name it. */
    abstract String describe();

    abstract Credentials credentials();

    /** Asks who is at the other end of a new connection, and calls {@code recognised} if it is the one meant. */
    abstract void identify(Runnable recognised);

    /** The name under which it knows a command. */
    String nameOf(String command) {
        return command;
    }

    boolean takesHellos() {
        return true;
    }

    void advance() {
        connection.advance();
        if (!recognised) {
            return;
        }
        if (!pingPending && context.reachedBeatAfter(pingAt, group.pingPeriodMillis())) {
            pingPending = true;
            pingAt = context.now();
            expectReply();
            connection.send(this::onPong, nameOf("PING"));
        }
        if (takesHellos() && context.reached(helloAt + context.millis(Timing.PUBLISH_PERIOD))) {
            helloAt = context.now();
            tell("PUBLISH", Hello.CHANNEL, group.hello(localHost).encode());
        }
    }

    @Override
    public final void onOpen(Address local, Address remote) {
        localHost = local.host();
        logIn(connection, "cmd");
        identify(() -> {
            resolved = remote;
            recognised = true;
            refused = false;
            pingAt = Context.LONG_AGO;
            helloNow();
            connection.onUseful();
        });
    }

    @Override
    public void onLost(boolean refused) {
        this.refused |= refused;
        recognised = false;
        pingPending = false;
        expectReply();
    }

    final void logIn(Connection link, String purpose) {
        if (!credentials().password().isEmpty()) {
            link.send(this::onLogIn, nameOf("AUTH"), credentials().arguments());
        }
        String name = "sentinel-" + context.self.id().substring(0, 8) + "-" + purpose;
        link.send(_ -> {}, nameOf("CLIENT"), "SETNAME", name);
    }

    private void onLogIn(Answer answer) {
        if (answer.isError("WRONGPASS")) {
            complain("refuses the password");
        }
    }

    private void onPong(Answer answer) {
        pingPending = false;
        replyAt = context.now();
        if (answer.text().equals("PONG") || answer.isError("LOADING") || answer.isError("MASTERDOWN")) {
            validReplyAt = context.now();
            silentSince = Context.NEVER;
        } else if (answer.isError("BUSY ")) {
            onBusy(answer.text());
        } else {
            closeIfLockedOut(answer);
        }
    }

    /** It runs a script, and says how that can be ended. */
    void onBusy(String error) {}

    /** Only a new connection logs in again, and clients must not take this one for a sign of health. */
    final boolean closeIfLockedOut(Answer answer) {
        if (!answer.isError("NOAUTH")) {
            return false;
        }
        complain(credentials().password().isEmpty() ? "asks for a password" : "refuses the password");
        connection.close();
        return true;
    }

    /** Silence counts from the last valid reply, but not over a time when this process was too busy to ask. */
    private void expectReply() {
        if (silentSince == Context.NEVER) {
            silentSince = Math.max(validReplyAt, context.now() - group.pingPeriodMillis());
        }
    }

    /**
     * Looks at it anew: no earlier refusal counts, and no answer that is still on its way.
     *
     * @param excusedMillis how much of its silence was this process's own
     */
    final void giveFreshChance(long excusedMillis) {
        connection.dropUnanswered();
        refused = false;
        if (silentSince != Context.NEVER) {
            long earliest = context.now() - group.settings().downAfterMillis() + FRESH_CHANCE_MILLIS;
            silentSince = Math.min(context.now(), Math.max(silentSince + excusedMillis, earliest));
        }
    }

    /** Sends a command whose answer does not matter. */
    final void tell(String command, String... arguments) {
        connection.send(_ -> {}, nameOf(command), arguments);
    }

    /** Logs a fault once, however often it repeats. */
    final void complain(String fault) {
        if (!fault.equals(lastComplaint)) {
            lastComplaint = fault;
            context.effects().warn(address + " " + fault);
        }
    }

    final void helloNow() {
        helloAt = Context.LONG_AGO;
    }

    /** Another sentinel has just reached it, which outweighs earlier failures to. */
    final void presumeUp() {
        refused = false;
        if (silentSince != Context.NEVER) {
            silentSince = context.now();
        }
        connection.hurry();
    }

    final boolean isConnected() {
        return recognised;
    }

    /** It refused a connection, or has been silent for too long. */
    final boolean isUnreachable() {
        return refused
                || (silentSince != Context.NEVER
                        && context.reached(silentSince + group.settings().downAfterMillis()));
    }

    final boolean isRefusing() {
        return refused;
    }

    final boolean isUsable() {
        return recognised && !isUnreachable();
    }

    final void setDown(boolean down) {
        if (down != isDown()) {
            downSince = down ? context.now() : Context.NEVER;
            group.publish(down ? Event.DOWN : Event.UP, describe());
        }
    }

    /** For a change of role, after which it is judged anew. */
    final void forgetDown() {
        downSince = Context.NEVER;
    }

    final boolean isDown() {
        return downSince != Context.NEVER;
    }

    final long downMillis() {
        return isDown() ? context.now() - downSince : 0;
    }

    final long silentMillis() {
        return silentSince == Context.NEVER ? 0 : context.now() - silentSince;
    }

    final long millisSinceReply() {
        return context.now() - replyAt;
    }

    final long millisSinceValidReply() {
        return context.now() - validReplyAt;
    }

    /** Whether the address is its name, or what its name led to. */
    final boolean isAt(@Nullable Address other) {
        return other != null && (other.equals(address) || other.equals(resolved));
    }

    /** The address that clients, nodes and other sentinels are given. */
    final Address announced() {
        boolean byName = context.self.announcesHostnames() || group.settings().declares(address);
        return byName || resolved == null ? address : resolved;
    }

    final String hostAndPort() {
        return announced().host() + " " + announced().port();
    }

    /** For new credentials. Silence under the old ones says nothing about it. */
    final void reconnect() {
        disconnect();
        if (!refused) {
            presumeUp();
        }
    }

    void disconnect() {
        connection.close();
    }
}
