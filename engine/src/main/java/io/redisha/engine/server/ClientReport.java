package io.redisha.engine.server;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import java.util.StringJoiner;
import java.util.function.Function;

/** One line of {@code CLIENT LIST}. */
final class ClientReport {
    private ClientReport() {}

    static String of(Server server, Client client) {
        long now = server.loop.monotonicMillis();
        Transaction transaction = client.transaction;
        return new StringJoiner(" ", "", "\n")
                .add("id=" + client.id)
                .add("addr=" + address(client.link, Link::remoteAddress))
                .add("laddr=" + address(client.link, Link::localAddress))
                .add("fd=-1")
                .add("name=" + client.name)
                .add("age=" + (now - client.createdAtMillis) / 1000)
                .add("idle=" + (now - client.activeAtMillis) / 1000)
                .add("flags=" + flags(server, client))
                .add("db=" + client.call.db().id())
                .add("sub="
                        + client.subscriptions.of(Subscriptions.Kind.CHANNEL).size())
                .add("psub="
                        + client.subscriptions.of(Subscriptions.Kind.PATTERN).size())
                .add("ssub=" + client.subscriptions.of(Subscriptions.Kind.SHARD).size())
                .add("multi=" + (transaction.isOpen() ? transaction.queued().size() : -1))
                .add("qbuf=" + client.input.size())
                .add("qbuf-free=" + (client.input.capacity() - client.input.size()))
                // Arguments stay in the query buffer, and pending replies are one queue of bytes.
                .add("argv-mem=0")
                .add("multi-mem=" + transaction.queuedBytes())
                .add("rbs=" + client.reply.capacity())
                .add("rbp=" + client.reply.capacity())
                .add("obl=" + client.reply.buffered())
                .add("oll=" + Long.signum(client.pendingBytes()))
                .add("omem=" + client.pendingBytes())
                .add("tot-mem=" + client.memoryBytes())
                .add("events=" + (client.link.pendingBytes() > 0 ? "rw" : "r"))
                .add("cmd=" + (client.lastCommand == null ? "NULL" : client.lastCommand.name()))
                .add("user=" + client.login.userName())
                .add("redir=" + client.tracking.redirect())
                .add("resp=" + (client.reply.isResp3() ? 3 : 2))
                .add("lib-name=" + client.libraryName)
                .add("lib-ver=" + client.libraryVersion)
                .toString();
    }

    static String address(Link link, Function<Link, Address> end) {
        String path = link.socketPath();
        return path == null ? end.apply(link).toString() : path + ":0";
    }

    private static String flags(Server server, Client client) {
        String flags = (server.monitors.includes(client) ? "O" : "")
                + (client.isReplica() ? "S" : "")
                + (client.master != null ? "M" : "")
                + (client.subscriptions.isEmpty() ? "" : "P")
                + (client.transaction.isOpen() ? "x" : "")
                + (client.isBlocked() ? "b" : "")
                + client.tracking.flags()
                + (client.transaction.conflicted ? "d" : "")
                + (client.isClosing() ? "c" : "")
                + (client.link.socketPath() == null ? "" : "U")
                + (client.evictable ? "" : "e")
                + (client.touchesKeys ? "" : "T");
        return flags.isEmpty() ? "N" : flags;
    }
}
