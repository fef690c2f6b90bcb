package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.SKIP_SLOWLOG;
import static io.redisha.engine.command.Flag.STALE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.config.TimingSettings;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The latest commands that took longer than {@code slowlog-log-slower-than}. */
final class SlowLog implements Feature {
    private static final Flag[] FOR_ADMINS = {ADMIN, LOADING, STALE};
    private static final int MAX_ARGUMENTS = 32;
    private static final int MAX_ARGUMENT_BYTES = 128;
    private static final int USUAL_ENTRIES = 10;

    private record Entry(long id, long unixSeconds, long micros, List<Slice> words, String address, String name) {}

    private final Server server;
    private final TimingSettings settings;
    private final Deque<Entry> newestFirst = new ArrayDeque<>();
    private long nextId;

    SlowLog(Server server) {
        this.server = server;
        settings = server.settings.timing;
    }

    void consider(Client client, Command command, Request request, long micros) {
        long threshold = settings.slowMicros.get();
        if (micros >= threshold && threshold >= 0 && !command.has(SKIP_SLOWLOG)) {
            add(client.principal(), shorten(Secrets.redact(command, request)), micros);
        }
    }

    private void add(Client client, List<Slice> words, long micros) {
        String address = client.link.remoteAddress().toString();
        newestFirst.addFirst(new Entry(nextId++, server.loop.unixMillis() / 1000, micros, words, address, client.name));
        while (newestFirst.size() > settings.slowLogEntries.get()) {
            newestFirst.removeLast();
        }
    }

    private static List<Slice> shorten(List<Slice> words) {
        int kept = words.size() > MAX_ARGUMENTS ? MAX_ARGUMENTS - 1 : words.size();
        List<Slice> shortened = new ArrayList<>();
        for (Slice word : words.subList(0, kept)) {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            text.write(word.array(), word.offset(), Math.min(word.length(), MAX_ARGUMENT_BYTES));
            if (word.length() > MAX_ARGUMENT_BYTES) {
                text.writeBytes(("... (" + (word.length() - MAX_ARGUMENT_BYTES) + " more bytes)").getBytes(UTF_8));
            }
            shortened.add(Slice.of(text.toByteArray()));
        }
        if (kept < words.size()) {
            shortened.add(Slice.of("... (" + (words.size() - kept) + " more arguments)"));
        }
        return shortened;
    }

    @Override
    public void register(CommandTable table) {
        table.family("admin")
                .add("slowlog|get", -2, this::get, FOR_ADMINS)
                .add("slowlog|len", 2, call -> call.reply().integer(newestFirst.size()), FOR_ADMINS)
                .add("slowlog|reset", 2, this::reset, FOR_ADMINS)
                .add("slowlog|help", 2, SlowLog::help, LOADING, STALE);
    }

    private void get(Call call) {
        if (call.count() > 3) {
            throw call.badSubcommand();
        }
        long wanted = call.count() == 2
                ? USUAL_ENTRIES
                : call.integer(
                        2, -1, Long.MAX_VALUE, CommandException.error("count should be greater than or equal to -1"));
        long count = wanted < 0 ? newestFirst.size() : Math.min(wanted, newestFirst.size());
        RespWriter reply = call.reply().array(count);
        newestFirst.stream().limit(count).forEach(entry -> {
            reply.array(6).integer(entry.id()).integer(entry.unixSeconds()).integer(entry.micros());
            entry.words().forEach(reply.array(entry.words().size())::bulk);
            reply.bulk(entry.address()).bulk(entry.name());
        });
    }

    private void reset(Call call) {
        newestFirst.clear();
        call.reply().ok();
    }

    private static void help(Call call) {
        call.help(
                "GET [<count>]",
                "    The newest entries: 10 by default, and all for -1.",
                "LEN",
                "    The number of entries.",
                "RESET",
                "    Forget all entries.");
    }
}
