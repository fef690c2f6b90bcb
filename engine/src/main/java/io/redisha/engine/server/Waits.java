package io.redisha.engine.server;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.replication.AppendLog;
import io.redisha.engine.replication.Replication;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** {@code WAIT} and {@code WAITAOF}, and the clients inside them. */
final class Waits implements Feature {
    static final String DEMOTED =
            "UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)";

    private static final String NO_LOG = "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.";

    private record Wait(BooleanSupplier satisfied, Runnable answer, Runnable resume, EventLoop.@Nullable Timer timer) {}

    private final EventLoop loop;
    private final Replication replication;
    private final Map<Client, Wait> waiting = new LinkedHashMap<>();

    Waits(Server server, Replication replication) {
        loop = server.loop;
        this.replication = replication;
    }

    @Override
    public void register(CommandTable table) {
        table.family("connection")
                .add("wait", 3, this::waitForReplicas)
                .add("waitaof", 4, this::waitForLogs, Flag.NO_SCRIPT);
    }

    private void waitForReplicas(Call call) {
        requireMaster("WAIT");
        Client client = Client.of(call).principal();
        long wanted = call.integer(1);
        LongSupplier count = () -> replication.replicas().countAt(client.writtenOffset);
        await(
                call,
                call.timeoutMillis(2),
                () -> count.getAsLong() >= wanted,
                () -> call.reply().integer(count.getAsLong()));
    }

    private void waitForLogs(Call call) {
        long local = call.integer(1, 0, 1, CommandException.error("value is out of range, value must between 0 and 1"));
        long replicas = call.integer(2, 0, Long.MAX_VALUE, CommandException.NOT_POSITIVE);
        long timeoutMillis = call.timeoutMillis(3);
        requireMaster("WAITAOF");
        AppendLog log = replication.log();
        long offset = Client.of(call).writtenOffset;
        LongSupplier here = () -> log.durableOffset() >= offset ? 1 : 0;
        LongSupplier there = () -> replication.replicas().countDurableAt(offset);
        log.syncSoon();
        BooleanSupplier hopeless = () -> local > 0 && !log.isOn();
        BooleanSupplier over =
                () -> hopeless.getAsBoolean() || (here.getAsLong() >= local && there.getAsLong() >= replicas);
        await(call, timeoutMillis, over, () -> {
            if (hopeless.getAsBoolean()) {
                call.reply().error(NO_LOG);
            } else {
                call.reply().array(2).integer(here.getAsLong()).integer(there.getAsLong());
            }
        });
    }

    private void requireMaster(String command) {
        if (!replication.isMaster()) {
            throw CommandException.error(command + " cannot be used with replica instances.");
        }
    }

    /** @param timeoutMillis 0 to wait for ever */
    private void await(Call call, long timeoutMillis, BooleanSupplier satisfied, Runnable answer) {
        Client client = Client.of(call);
        if (satisfied.getAsBoolean() || !client.maySuspend()) {
            answer.run();
            return;
        }
        EventLoop.Timer timer = timeoutMillis == 0
                ? null
                : loop.schedule(Duration.ofMillis(timeoutMillis), () -> interrupt(client, null));
        waiting.put(client, new Wait(satisfied, answer, client.suspend(), timer));
        replication.requestAcks();
    }

    void check() {
        if (!waiting.isEmpty()) {
            new LinkedHashMap<>(waiting).forEach((client, wait) -> {
                if (wait.satisfied().getAsBoolean()) {
                    interrupt(client, null);
                }
            });
        }
    }

    void abort() {
        List.copyOf(waiting.keySet()).forEach(client -> interrupt(client, DEMOTED));
    }

    /** Ends a wait with an error, or with the count so far. Returns false if the client is in none. */
    boolean interrupt(Client client, @Nullable String error) {
        Wait wait = waiting.remove(client);
        if (wait == null) {
            return false;
        }
        if (error == null) {
            wait.answer().run();
        } else {
            client.reply.error(error);
        }
        if (wait.timer() != null) {
            wait.timer().cancel();
        }
        wait.resume().run();
        return true;
    }

    @Override
    public void onClosed(Client client) {
        interrupt(client, null);
    }
}
