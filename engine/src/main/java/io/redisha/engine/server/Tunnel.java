package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import io.redisha.engine.resp.InputBuffer;
import io.redisha.engine.resp.ReplyCounter;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Carries one client's commands to the new master, in that client's database and protocol, and the replies back. */
final class Tunnel implements Link.Listener {
    private static final int MAX_AWAITED_REPLIES = 1024;
    private static final long MAX_BURST_BYTES = 1024 * 1024;

    private final Server server;
    private final Client client;
    private final Link link;
    private final RespWriter out = new RespWriter(this::send);
    private final InputBuffer input = new InputBuffer();
    private final ReplyCounter counter = new ReplyCounter();
    private final Slice passing = new Slice();

    /** For each awaited reply, whether it is the client's and not one to a command that was added here. */
    private final Queue<Boolean> awaited = new ArrayDeque<>();

    private @Nullable ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private int database;

    /** What has been sent since the last time that every reply had come. */
    private long burstBytes;

    private boolean resp3;
    private String name = "";

    Tunnel(Server server, Client client, Address master) {
        this.server = server;
        this.client = client;
        link = server.loop.connect(master, this);
        if (!server.settings.password.get().isEmpty()) {
            add("AUTH", server.settings.password.get());
        }
        add("QUORUM", "FORWARDED");
    }

    boolean isIdle() {
        return awaited.isEmpty();
    }

    boolean isFull() {
        return awaited.size() >= MAX_AWAITED_REPLIES || burstBytes > MAX_BURST_BYTES;
    }

    /** @param transaction the commands that were queued here, if the request is EXEC */
    void forward(Request request, List<Transaction.Queued> transaction) {
        carryState();
        if (!transaction.isEmpty()) {
            add("MULTI");
        }
        for (Transaction.Queued queued : transaction) {
            queued.request().writeTo(out);
            awaited.add(false);
        }
        request.writeTo(out);
        awaited.add(true);
    }

    private void carryState() {
        if (resp3 != client.reply.isResp3()) {
            resp3 = client.reply.isResp3();
            add("HELLO", resp3 ? "3" : "2");
        }
        if (database != client.call.db().id()) {
            database = client.call.db().id();
            add("SELECT", Integer.toString(database));
        }
        if (!name.equals(client.name)) {
            name = client.name;
            add("CLIENT", "SETNAME", name);
        }
    }

    private void add(String... command) {
        out.strings(List.of(command));
        awaited.add(false);
    }

    void flush() {
        out.drain();
        if (unsent == null) {
            link.flush();
        }
    }

    private void send(byte[] bytes, int offset, int length) {
        burstBytes += length;
        if (unsent == null) {
            link.write(bytes, offset, length);
        } else {
            unsent.write(bytes, offset, length);
        }
    }

    @Override
    public void onOpen() {
        byte[] bytes = requireNonNull(unsent).toByteArray();
        unsent = null;
        link.write(bytes, 0, bytes.length);
        flush();
    }

    @Override
    public void onData(ByteBuf data) {
        input.append(data);
        int at = input.start();
        while (at < input.end() && !awaited.isEmpty()) {
            int end = counter.advance(input.array(), at, input.end());
            if (awaited.element()) {
                client.reply.raw(passing.set(input.array(), at, end - at));
            }
            if (counter.hasEnded()) {
                awaited.remove();
            }
            at = end;
        }
        input.consume(input.size());
        burstBytes = isIdle() ? 0 : burstBytes;
        client.flushSoon();
        server.clients.retryPostponed();
    }

    /** What was not answered may or may not have happened, which a client can only be told by closing. */
    @Override
    public void onClosed(Link.Failure failure) {
        client.closeAfterReply();
    }

    void close() {
        link.close();
    }
}
