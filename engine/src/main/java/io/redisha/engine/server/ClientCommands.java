package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code CLIENT}, but for the subcommands of {@link TrackingCommands} and {@link NodeCommands}. */
final class ClientCommands {
    private static final Flag[] FOR_ANYONE = {NO_SCRIPT, LOADING, STALE};
    private static final Flag[] FOR_ADMINS = {ADMIN, NO_SCRIPT, LOADING, STALE};

    private final Server server;

    ClientCommands(Server server) {
        this.server = server;
    }

    void register(CommandTable table) {
        table.family("connection")
                .add("client|id", 2, call -> call.reply().integer(Client.of(call).id), FOR_ANYONE)
                .add("client|getname", 2, ClientCommands::getName, FOR_ANYONE)
                .add("client|setname", 3, ClientCommands::setName, FOR_ANYONE)
                .add("client|setinfo", 4, ClientCommands::setInfo, FOR_ANYONE)
                .add("client|reply", 3, ClientCommands::reply, FOR_ANYONE)
                .add("client|info", 2, this::info, FOR_ANYONE)
                .add("client|list", -2, this::list, FOR_ADMINS)
                .add("client|kill", -3, this::kill, FOR_ADMINS)
                .add("client|unblock", -3, this::unblock, FOR_ADMINS)
                .add("client|no-evict", 3, ClientCommands::noEvict, FOR_ADMINS)
                .add("client|help", 2, ClientCommands::help, LOADING, STALE);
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

    private void info(Call call) {
        call.reply().verbatim(describe(Client.of(call)));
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

    private Predicate<Client> killFilter(Call call) {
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
                    if (!server.access.hasUser(value)) {
                        throw CommandException.error("No such user '" + value + "'");
                    }
                    wanted = wanted.and(client -> client.login.userName().equals(value));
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
        return client -> ClientReport.address(client.link, end).equals(address);
    }

    private static Predicate<Client> ofType(String name) {
        String type = name.toLowerCase(Locale.ROOT).replace("slave", "replica");
        if (!Set.of("normal", "master", "replica", "pubsub").contains(type)) {
            throw CommandException.error("Unknown client type '" + name + "'");
        }
        return client -> client.type().equals(type);
    }

    private String describe(Client client) {
        return ClientReport.of(server, client);
    }

    private static void noEvict(Call call) {
        Client.of(call).evictable = !Arguments.isOn(call, 2);
        call.reply().ok();
    }

    private void unblock(Call call) {
        if (call.count() > 4) {
            throw call.badSubcommand();
        }
        boolean fails = call.count() == 4 && !call.arg(3).is("timeout");
        if (fails && !call.arg(3).is("error")) {
            throw CommandException.error("CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
        }
        Client client = server.clients.find(call.integer(2));
        String error = fails ? "UNBLOCKED client unblocked via CLIENT UNBLOCK" : null;
        call.reply().flag(client != null && server.mode().interrupt(client, error));
    }

    private static void help(Call call) {
        call.help(
                "ID | INFO | GETNAME", "    Describe this connection.",
                "SETNAME <name> | SETINFO (LIB-NAME|LIB-VER) <value>", "    Label this connection.",
                "LIST [TYPE (NORMAL|MASTER|REPLICA|PUBSUB) | ID <id> ...]",
                        "    Describe connections, one on each line.",
                "KILL (<ip:port> | (ID|TYPE|USER|ADDR|LADDR|SKIPME) <value> ...)",
                        "    Close the connections that match.",
                "UNBLOCK <id> [TIMEOUT|ERROR]", "    End a connection's blocking command.",
                "PAUSE <milliseconds> [WRITE|ALL] | UNPAUSE", "    Hold commands back, or let them go.",
                "REPLY (ON|OFF|SKIP)", "    Choose whether this connection is answered.",
                "NO-EVICT (ON|OFF)", "    Exempt this connection from maxmemory-clients.",
                "NO-TOUCH (ON|OFF)", "    Keep this connection's reads from counting as use of a key.",
                "TRACKING (ON|OFF) [REDIRECT <id>] [BCAST] [PREFIX <prefix> ...] [OPTIN] [OPTOUT] [NOLOOP]",
                        "    Ask to be told when keys change, for a cache in the client.",
                "CACHING (YES|NO) | GETREDIR | TRACKINGINFO",
                        "    Track the next command or not, and describe the tracking.");
    }
}
