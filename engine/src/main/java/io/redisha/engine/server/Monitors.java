package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/** Clients that are shown every command. */
final class Monitors implements Feature {
    private final Server server;
    private final Set<Client> monitors = new LinkedHashSet<>();

    Monitors(Server server) {
        this.server = server;
    }

    @Override
    public void register(CommandTable table) {
        table.family("admin").add("monitor", 1, this::monitor, Flag.NO_SCRIPT, Flag.ADMIN, Flag.LOADING, Flag.STALE);
    }

    private void monitor(Call call) {
        Client client = Client.of(call);
        if (!client.maySuspend()) {
            throw CommandException.error("MONITOR isn't allowed for DENY BLOCKING client");
        }
        monitors.add(client);
        call.reply().ok();
    }

    boolean isEmpty() {
        return monitors.isEmpty();
    }

    boolean includes(Client client) {
        return monitors.contains(client);
    }

    void show(Client client, Command command, Request request) {
        if (command.has(Flag.ADMIN)) {
            return;
        }
        long millis = server.loop.unixMillis();
        StringBuilder line = new StringBuilder(String.format(
                Locale.ROOT,
                "%d.%03d000 [%d %s]",
                millis / 1000,
                millis % 1000,
                client.call.db().id(),
                client.scriptCaller == null ? client.link.remoteAddress() : "lua"));
        Secrets.redact(command, request).forEach(word -> appendQuoted(line.append(' '), word));
        for (Client monitor : monitors) {
            monitor.requireAllWrites();
            monitor.push(out -> out.status(line.toString()));
        }
    }

    private static void appendQuoted(StringBuilder line, Slice word) {
        line.append('"');
        for (int i = 0; i < word.length(); i++) {
            byte next = word.byteAt(i);
            int named = "\\\"\n\r\t\007\b".indexOf(next);
            if (named >= 0) {
                line.append('\\').append("\\\"nrtab".charAt(named));
            } else if (next >= ' ' && next <= '~') {
                line.append((char) next);
            } else {
                HexFormat.of().toHexDigits(line.append("\\x"), next);
            }
        }
        line.append('"');
    }

    @Override
    public void onReset(Client client) {
        monitors.remove(client);
    }

    @Override
    public void onClosed(Client client) {
        monitors.remove(client);
    }
}
