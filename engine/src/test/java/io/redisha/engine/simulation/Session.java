package io.redisha.engine.simulation;

import io.redisha.engine.net.Link;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** One client connection, which enters every reply in the {@link Ledger}. */
final class Session implements RespClient.Listener {
    static final String CHANNEL = "writes";

    private static final Pattern EXPECTED_ERROR =
            Pattern.compile("(NOREPLICAS|READONLY|MASTERDOWN|LOADING|EXECABORT) .*");

    private final Cluster cluster;
    private final Ledger ledger;
    private final Host host;
    private final RespClient client;
    private final List<Runnable> unsent = new ArrayList<>();
    private boolean open;
    private boolean closed;

    /** A node closes or forwards its data clients when it loses its role, so this holds for the whole connection. */
    private boolean reachesMaster;

    private boolean refused;

    Session(Cluster cluster, Host host) {
        this.cluster = cluster;
        this.host = host;
        ledger = cluster.ledger;
        client = new RespClient(cluster.clients, host.address, this);
    }

    boolean isIdle() {
        return open && client.awaitedReplies() == 0;
    }

    boolean isClosed() {
        return closed;
    }

    /** Whether it has been told that it is talking to the wrong node, or to one that cannot serve. */
    boolean wasRefused() {
        return refused;
    }

    /** Reads a key and asks for the role in one step, which shows whether the value is a master's. */
    void readWithRole(String key, Consumer<String> onMastersValue) {
        Ledger.Request request = ledger.request(key);
        transaction(List.of("GET", key), List.of("ROLE"), reply -> {
            if (reply instanceof Reply.Array(List<Reply> results)
                    && ((Reply.Array) results.getLast()).elements().getFirst().equals(new Reply.Text("master"))) {
                reachesMaster = true;
                onRead(request, results.getFirst());
                onMastersValue.accept(text(results.getFirst()));
            } else {
                refused = true;
            }
        });
    }

    void read(String key) {
        Ledger.Request request = ledger.request(key);
        send(List.of("GET", key), reply -> onRead(request, reply));
    }

    private void onRead(Ledger.Request request, Reply reply) {
        if (reachesMaster && !(reply instanceof Reply.Failure)) {
            String value = text(reply);
            note("read " + request.key() + ", ending in ", value.substring(Math.max(0, value.length() - 4)));
            ledger.onRead(request, value, cluster.setup.linearizable());
        }
    }

    static String text(Reply reply) {
        return reply instanceof Reply.Nil ? "" : ((Reply.Text) reply).value();
    }

    /** Returns the token that it writes. */
    int write(String key, Runnable onAcknowledged) {
        Ledger.Request request = ledger.request(key);
        int token = ledger.newToken();
        send(List.of("APPEND", key, Integer.toString(token)), reply -> {
            onWritten(request, token, reply);
            if (reply instanceof Reply.Int) {
                onAcknowledged.run();
            }
        });
        return token;
    }

    /** Only makes the stream longer, so that a cut-off master can get further than its successor. */
    void writeFiller(int length) {
        send(List.of("SET", "filler", "-".repeat(length)), reply -> {});
    }

    void writeAndPublish(String key) {
        Ledger.Request request = ledger.request(key);
        int token = ledger.newToken();
        transaction(
                List.of("APPEND", key, Integer.toString(token)),
                List.of("PUBLISH", CHANNEL, Integer.toString(token)),
                reply -> onWritten(
                        request,
                        token,
                        reply instanceof Reply.Array(List<Reply> results) ? results.getFirst() : reply));
    }

    private void onWritten(Ledger.Request request, int token, Reply reply) {
        if (reply instanceof Reply.Int(long length)) {
            note("acknowledged write ", token);
            reachesMaster = true;
            ledger.onAcknowledged(request, token, length);
        } else {
            note("refused write ", token);
            ledger.onRefused(token);
        }
    }

    private void transaction(List<String> first, List<String> second, Consumer<Reply> callback) {
        send(List.of("MULTI"), reply -> {});
        send(first, reply -> {});
        send(second, reply -> {});
        send(List.of("EXEC"), callback);
    }

    private void send(List<String> command, Consumer<Reply> callback) {
        if (!open) {
            unsent.add(() -> send(command, callback));
            return;
        }
        client.send(command, reply -> {
            if (reply instanceof Reply.Failure(String message)) {
                refused = true;
                if (!EXPECTED_ERROR.matcher(message).matches()
                        && !(cluster.disksFail && message.startsWith("MISCONF "))) {
                    throw Invariant.NO_INTERNAL_ERROR.violated(host + " answered " + command + " with " + message);
                }
            }
            callback.accept(reply);
        });
    }

    private void note(String what, Object detail) {
        cluster.world.trace.note(cluster.clients, () -> host + " " + what + detail);
    }

    @Override
    public void onOpen() {
        open = true;
        unsent.forEach(Runnable::run);
    }

    @Override
    public void onMessage(Reply message) {
        throw Invariant.NO_INTERNAL_ERROR.violated(host + " sent " + message + " unasked");
    }

    @Override
    public void onClosed(Link.Failure failure) {
        closed = true;
    }

    void close() {
        closed = true;
        client.close();
    }
}
