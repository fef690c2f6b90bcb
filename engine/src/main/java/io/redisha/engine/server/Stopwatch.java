package io.redisha.engine.server;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;
import org.jspecify.annotations.Nullable;

/**
 * Times commands. Reading the clock costs a tenth of a small command, so a pipelined run of one constant-time command
 * is timed as a whole, unless a threshold is set so low that one of them could reach it. Within a batch, the
 * reading that ends one command starts the next.
 */
final class Stopwatch {
    private static final int SMALL_REQUEST_BYTES = 1024;
    private static final long FINE_THRESHOLD_MICROS = 1000;

    private final Server server;
    private @Nullable Client runClient;
    private @Nullable Command runCommand;
    private @Nullable Request runRequest;
    private int runLength;
    private long runStartNanos;
    private long lastEndNanos;
    private boolean backToBack;

    Stopwatch(Server server) {
        this.server = server;
    }

    /** Call it when time has gone on something other than the batch's commands. */
    void resume() {
        backToBack = false;
    }

    long startNanos() {
        return backToBack ? lastEndNanos : server.loop.monotonicNanos();
    }

    /** Returns whether the command, which is about to run, has joined a run. If not, the caller must time it. */
    @SuppressWarnings("ReferenceEquality") // The table has each command once.
    boolean joinRun(Client client, Command command, Request request) {
        boolean small = request.wire().length() <= SMALL_REQUEST_BYTES;
        if (command == runCommand && small) {
            runLength++;
            return true;
        }
        endRun();
        long threshold = server.settings.timing.slowMicros.get();
        if (!small || !takesConstantTime(command) || (threshold >= 0 && threshold < FINE_THRESHOLD_MICROS)) {
            return false;
        }
        runClient = client;
        runCommand = command;
        runRequest = request;
        runLength = 1;
        runStartNanos = startNanos();
        return true;
    }

    /** Call it before the run's requests are reused. A slow run is logged under its first. */
    void endRun() {
        Command command = runCommand;
        if (command != null) {
            runCommand = null;
            record(requireNonNull(runClient), command, requireNonNull(runRequest), runLength, runStartNanos);
            runClient = null;
            runRequest = null;
        }
    }

    void record(Client client, Command command, Request request, int calls, long startNanos) {
        lastEndNanos = server.loop.monotonicNanos();
        backToBack = true;
        long nanos = lastEndNanos - startNanos;
        server.statistics.onRun(command, calls, nanos);
        server.slowLog.consider(client, command, request, nanos / 1000);
        server.spikes.consider(command.has(Flag.FAST) ? "fast-command" : "command", nanos / 1_000_000);
    }

    private static boolean takesConstantTime(Command command) {
        return command.has(Flag.WRITE)
                ? !command.has(Flag.BLOCKING) && (command.has(Flag.FAST) || command.isIn(Category.STRING))
                : command.has(Flag.READONLY) && command.has(Flag.FAST);
    }
}
