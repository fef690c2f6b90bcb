package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

final class ClientCommands {
    private final Server server;

    ClientCommands(Server server) {
        this.server = server;
    }

    void register(CommandTable table) {
        table.family("connection")
                .add("client|id", 2, call -> call.reply().integer(Client.of(call).id), LOADING, STALE)
                .add("client|getname", 2, ClientCommands::getName, LOADING, STALE)
                .add("client|setname", 3, ClientCommands::setName, LOADING, STALE)
                .add("client|setinfo", 4, ClientCommands::setInfo, LOADING, STALE)
                .add("client|reply", 3, ClientCommands::reply, LOADING, STALE)
                .add("client|info", 2, call -> call.reply().verbatim(describe(Client.of(call))), LOADING, STALE)
                .add("client|list", -2, this::list, ADMIN, LOADING, STALE)
                .add("client|kill", -3, this::kill, ADMIN, LOADING, STALE);
    }

    /** Text that goes into {@code CLIENT LIST}, whose fields are separated by spaces. */
    static String label(String text, String what) {
        if (!text.chars().allMatch(c -> c > ' ' && c <= '~')) {
            throw CommandException.error(what + " cannot contain spaces, newlines or special characters.");
        }
        return text;
    }

    private static void getName(Call call) {
        String name = Client.of(call).name;
        call.reply().bulkOrNil(name.isEmpty() ? null : Slice.of(name));
    }

    private static void setName(Call call) {
        Client.of(call).name = label(call.text(2), "Client names");
        call.reply().ok();
    }

    private static void setInfo(Call call) {
        if (call.arg(2).is("lib-name")) {
            Client.of(call).libraryName = label(call.text(3), call.text(2));
        } else if (call.arg(2).is("lib-ver")) {
            Client.of(call).libraryVersion = label(call.text(3), call.text(2));
        } else {
            throw CommandException.error("Unrecognized option '" + call.text(2) + "'");
        }
        call.reply().ok();
    }

    private static void reply(Call call) {
        Client client = Client.of(call);
        if (call.arg(2).is("on")) {
            client.setReplyMode(Client.ReplyMode.ON);
            call.reply().ok();
        } else if (call.arg(2).is("off")) {
            client.setReplyMode(Client.ReplyMode.OFF);
        } else if (!call.arg(2).is("skip")) {
            throw CommandException.SYNTAX;
        } else if (client.replyMode != Client.ReplyMode.OFF) {
            client.setReplyMode(Client.ReplyMode.SKIP_NEXT);
        }
    }

    private void list(Call call) {
        Predicate<Client> wanted = client -> true;
        if (call.count() == 4 && call.arg(2).is("type")) {
            wanted = ofType(call.text(3));
        } else if (call.count() > 3 && call.arg(2).is("id")) {
            CommandException invalid = CommandException.error("Invalid client ID");
            Set<Long> ids = IntStream.range(3, call.count())
                    .mapToObj(i -> call.integer(i, Long.MIN_VALUE, Long.MAX_VALUE, invalid))
                    .collect(Collectors.toSet());
            wanted = client -> ids.contains(client.id);
        } else if (call.count() != 2) {
            throw CommandException.SYNTAX;
        }
        call.reply()
                .verbatim(server.clients.all().stream()
                        .filter(wanted)
                        .map(this::describe)
                        .collect(Collectors.joining()));
    }

    private void kill(Call call) {
        Client caller = Client.of(call);
        boolean oldForm = call.count() == 3;
        Predicate<Client> wanted = oldForm ? at(call.text(2), Link::remoteAddress) : killFilter(call);
        List<Client> victims = server.clients.all().stream().filter(wanted).toList();
        if (!oldForm) {
            call.reply().integer(victims.size());
        } else if (victims.isEmpty()) {
            throw CommandException.error("No such client");
        } else {
            call.reply().ok();
        }
        for (Client victim : victims) {
            if (victim.id == caller.id) {
                victim.closeAfterReply();
            } else {
                victim.close();
            }
        }
    }

    private static Predicate<Client> killFilter(Call call) {
        if (call.count() % 2 != 0) {
            throw CommandException.SYNTAX;
        }
        Predicate<Client> wanted = client -> true;
        boolean skipCaller = true;
        for (int i = 2; i < call.count(); i += 2) {
            String value = call.text(i + 1);
            switch (call.text(i).toLowerCase(Locale.ROOT)) {
                case "id" -> {
                    long id = call.integer(
                            i + 1, 1, Long.MAX_VALUE, CommandException.error("client-id should be greater than 0"));
                    wanted = wanted.and(client -> client.id == id);
                }
                case "type" -> wanted = wanted.and(ofType(value));
                case "addr" -> wanted = wanted.and(at(value, Link::remoteAddress));
                case "laddr" -> wanted = wanted.and(at(value, Link::localAddress));
                case "user" -> {
                    if (!value.equals("default")) {
                        throw CommandException.error("No such user '" + value + "'");
                    }
                }
                case "skipme" -> {
                    skipCaller = value.equalsIgnoreCase("yes");
                    if (!skipCaller && !value.equalsIgnoreCase("no")) {
                        throw CommandException.SYNTAX;
                    }
                }
                default -> throw CommandException.SYNTAX;
            }
        }
        return skipCaller ? wanted.and(client -> client.id != Client.of(call).id) : wanted;
    }

    private static Predicate<Client> at(String address, Function<Link, Address> end) {
        return client -> end.apply(client.link).toString().equals(address);
    }

    private static Predicate<Client> ofType(String name) {
        String type = name.toLowerCase(Locale.ROOT).replace("slave", "replica");
        if (!Set.of("normal", "master", "replica", "pubsub").contains(type)) {
            throw CommandException.error("Unknown client type '" + name + "'");
        }
        return client -> client.type().equals(type);
    }

    private String describe(Client client) {
        long now = server.loop.monotonicMillis();
        String flags = (client.isReplica() ? "S" : "")
                + (client.master != null ? "M" : "")
                + (client.subscriptions.isEmpty() ? "" : "P")
                + (client.transaction.isOpen() ? "x" : "")
                + (client.isBlocked() ? "b" : "");
        return new StringJoiner(" ", "", "\n")
                .add("id=" + client.id)
                .add("addr=" + client.link.remoteAddress())
                .add("laddr=" + client.link.localAddress())
                .add("name=" + client.name)
                .add("age=" + (now - client.createdAtMillis) / 1000)
                .add("idle=" + (now - client.activeAtMillis) / 1000)
                .add("flags=" + (flags.isEmpty() ? "N" : flags))
                .add("db=" + client.call.db().id())
                .add("sub="
                        + client.subscriptions.of(Subscriptions.Kind.CHANNEL).size())
                .add("psub="
                        + client.subscriptions.of(Subscriptions.Kind.PATTERN).size())
                .add("multi="
                        + (client.transaction.isOpen()
                                ? client.transaction.queued().size()
                                : -1))
                .add("qbuf=" + client.input.size())
                .add("qbuf-free=" + (client.input.capacity() - client.input.size()))
                .add("obl=" + client.reply.buffered())
                .add("omem=" + client.pendingBytes())
                .add("cmd=" + (client.lastCommand == null ? "NULL" : client.lastCommand.name()))
                .add("user=default")
                .add("resp=" + (client.reply.isResp3() ? 3 : 2))
                .add("lib-name=" + client.libraryName)
                .add("lib-ver=" + client.libraryVersion)
                .toString();
    }
}
