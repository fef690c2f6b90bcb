package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.acl.User;
import io.redisha.engine.acl.Users;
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

/**
 * Carries one client's commands to the new master, as that client's user and in its database and protocol, and the
 * replies back.
 */
final class Tunnel implements Link.Listener {
    private static final int MAX_AWAITED_REPLIES = 1024;
    private static final long MAX_BURST_BYTES = 1024 * 1024;

    private enum Awaited {
        FOR_CLIENT,
        IGNORED,
        /** Were it an error, the client's commands would run as another user or in another database. */
        CONSENT
    }

    private final Server server;
    private final Client client;
    private final Link link;
    private final RespWriter out = new RespWriter(this::send);
    private final InputBuffer input = new InputBuffer();
    private final ReplyCounter counter = new ReplyCounter();
    private final Slice passing = new Slice();

    private final Queue<Awaited> awaited = new ArrayDeque<>();
    private final User user;

    private @Nullable ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private int database;

    /** What has been sent since the last time that every reply had come. */
    private long burstBytes;

    private int missingConsents;
    private boolean atStartOfReply = true;
    private boolean resp3;
    private String name = "";

    Tunnel(Server server, Client client, Address master) {
        this.server = server;
        this.client = client;
        link = server.loop.connect(master, this);
        user = client.login.user();
        Slice password = password();
        if (password != null) {
            out.array(3).bulk("AUTH").bulk(user.name()).bulk(password);
            awaitConsent();
        }
        add("QUORUM", "FORWARDED");
    }

    private @Nullable Slice password() {
        // The connection may be older than the current requirepass.
        Users users = server.access.users;
        Slice required = Slice.of(server.settings.password.get());
        return required.length() > 0 && user.equals(users.authenticate(Users.DEFAULT, required))
                ? required
                : client.login.password();
    }

    /** False once the client has logged in as someone else. */
    boolean speaksForClient() {
        return user.equals(client.login.user());
    }

    boolean isIdle() {
        return awaited.isEmpty();
    }

    /** Asks for the client's database if that has changed, and returns whether a command may be forwarded now. */
    boolean prepare() {
        if (database != client.call.db().id()) {
            database = client.call.db().id();
            out.array(2).bulk("SELECT").bulk(database);
            awaitConsent();
        }
        return missingConsents == 0 && awaited.size() < MAX_AWAITED_REPLIES && burstBytes <= MAX_BURST_BYTES;
    }

    private void awaitConsent() {
        awaited.add(Awaited.CONSENT);
        missingConsents++;
    }

    /** @param transaction the commands that were queued here, if the request is EXEC */
    void forward(Request request, List<Transaction.Queued> transaction) {
        carryState();
        if (!transaction.isEmpty()) {
            add("MULTI");
        }
        for (Transaction.Queued queued : transaction) {
            queued.request().writeTo(out);
            awaited.add(Awaited.IGNORED);
        }
        request.writeTo(out);
        awaited.add(Awaited.FOR_CLIENT);
    }

    private void carryState() {
        if (resp3 != client.reply.isResp3()) {
            resp3 = client.reply.isResp3();
            add("HELLO", resp3 ? "3" : "2");
        }
        if (!name.equals(client.name)) {
            name = client.name;
            add("CLIENT", "SETNAME", name);
        }
    }

    private void add(String... command) {
        out.strings(List.of(command));
        awaited.add(Awaited.IGNORED);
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
            if (awaited.element() == Awaited.CONSENT && atStartOfReply && input.array()[at] != '+') {
                close();
                client.closeAfterReply();
                return;
            }
            int end = counter.advance(input.array(), at, input.end());
            if (awaited.element() == Awaited.FOR_CLIENT) {
                client.reply.raw(passing.set(input.array(), at, end - at));
            }
            atStartOfReply = counter.hasEnded();
            if (atStartOfReply && awaited.remove() == Awaited.CONSENT) {
                missingConsents--;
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
