package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ALLOW_BUSY;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.HIDDEN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_AUTH;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;
import static io.redisha.engine.command.Flag.SUBSCRIBED;
import static io.redisha.engine.command.Flag.TRANSACTION_CONTROL;

import io.redisha.engine.acl.Users;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.RespWriter;

/** The commands that open, test, reset and end a connection. */
final class ConnectionCommands {
    private static final Flag[] OPENING = {NO_AUTH, NO_SCRIPT, ALLOW_BUSY, LOADING, STALE, FAST};
    private static final Flag[] ENDING = {
        NO_AUTH, NO_SCRIPT, ALLOW_BUSY, LOADING, STALE, FAST, SUBSCRIBED, TRANSACTION_CONTROL
    };
    private static final CommandException BAD_VERSION =
            CommandException.error("Protocol version is not an integer or out of range");

    private final Server server;

    ConnectionCommands(Server server) {
        this.server = server;
    }

    void register(CommandTable table) {
        table.family("connection")
                .add("ping", -1, this::ping, FAST, SUBSCRIBED, STALE)
                .add("echo", 2, call -> call.reply().bulk(call.arg(1)), LOADING, STALE, FAST)
                .add("auth", -2, this::auth, OPENING)
                .add("hello", -1, this::hello, OPENING)
                .add("quit", -1, this::quit, ENDING)
                .add("reset", 1, this::reset, ENDING)
                // A web page can make a browser send these, with commands in the body that follows.
                .add("post", -1, call -> Client.of(call).close(), HIDDEN, NO_AUTH, NO_SCRIPT, LOADING, STALE)
                .add("host:", -1, call -> Client.of(call).close(), HIDDEN, NO_AUTH, NO_SCRIPT, LOADING, STALE);
    }

    private void ping(Call call) {
        if (call.count() > 2) {
            throw CommandException.wrongArity("ping");
        }
        if (!Client.of(call).subscriptions.isEmpty() && !call.reply().isResp3()) {
            call.reply().array(2).bulk("pong").bulk(call.count() == 2 ? call.arg(1) : Slice.of(""));
        } else if (call.count() == 2) {
            call.reply().bulk(call.arg(1));
        } else {
            call.reply().status("PONG");
        }
    }

    private void auth(Call call) {
        if (call.count() > 3) {
            throw CommandException.SYNTAX;
        }
        if (call.count() == 2 && server.access.users.defaultUser().profile().takesAnyPassword()) {
            throw CommandException.error("AUTH <password> called without any password configured for the default user."
                    + " Are you sure your configuration is correct?");
        }
        String user = call.count() == 2 ? Users.DEFAULT : call.text(1);
        server.access.authenticate(Client.of(call), user, call.arg(call.count() - 1));
        call.reply().ok();
    }

    private void hello(Call call) {
        Client client = Client.of(call);
        long current = call.reply().isResp3() ? 3 : 2;
        long version = call.count() > 1 ? call.integer(1, Long.MIN_VALUE, Long.MAX_VALUE, BAD_VERSION) : current;
        if (version != 2 && version != 3) {
            throw new CommandException("NOPROTO unsupported protocol version");
        }
        String name = client.name;
        int credentialsAt = 0;
        int at = 2;
        while (at < call.count()) {
            if (call.arg(at).is("auth") && at + 2 < call.count()) {
                credentialsAt = at + 1;
                at += 3;
            } else if (call.arg(at).is("setname") && at + 1 < call.count()) {
                name = ClientCommands.label(call.text(at + 1), "Client names");
                at += 2;
            } else {
                throw CommandException.error("Syntax error in HELLO option '" + call.text(at) + "'");
            }
        }
        if (credentialsAt > 0) {
            server.access.authenticate(client, call.text(credentialsAt), call.arg(credentialsAt + 1));
        }
        if (!server.access.isAuthenticated(client)) {
            throw new CommandException(
                    "NOAUTH HELLO must be called with the client already authenticated, otherwise the"
                            + " HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP"
                            + " protocol version at the same time");
        }
        client.name = name;
        call.reply().setResp3(version == 3);
        introduce(client, version);
    }

    private void introduce(Client client, long version) {
        RespWriter reply = client.reply.map(7);
        reply.bulk("server").bulk("redis");
        reply.bulk("version").bulk(Server.REDIS_VERSION);
        reply.bulk("proto").integer(version);
        reply.bulk("id").integer(client.id);
        reply.bulk("mode").bulk(server.mode().name());
        reply.bulk("role").bulk(server.mode().role());
        reply.bulk("modules").array(0);
    }

    private void quit(Call call) {
        call.reply().ok();
        Client.of(call).closeAfterReply();
    }

    private void reset(Call call) {
        Client client = Client.of(call);
        if (client.isReplicationLink()) {
            throw CommandException.error("can only reset normal client connections");
        }
        server.onReset(client);
        client.setReplyMode(Client.ReplyMode.ON);
        client.name = "";
        call.select(server.keyspace.database(0));
        call.reply().setResp3(false);
        call.reply().status("RESET");
    }
}
