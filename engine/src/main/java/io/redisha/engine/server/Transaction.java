package io.redisha.engine.server;

import io.redisha.engine.command.Command;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One client's commands between {@code MULTI} and {@code EXEC}, and the keys that it watches. */
final class Transaction {
    /** Roughly what the objects of a queued command take beside its bytes. */
    private static final int OVERHEAD_BYTES = 160;

    record Queued(Command command, Request request) {}

    final List<Watches.Watch> watches = new ArrayList<>();
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private List<Queued> queue = List.of();
    private long queuedBytes;
    private boolean open;
    private boolean executing;
    private boolean spoiled;

    /** Whether a watched key has changed. */
    boolean conflicted;

    static boolean isExec(Command command) {
        return command.name().equals("exec");
    }

    boolean isOpen() {
        return open;
    }

    boolean isExecuting() {
        return executing;
    }

    boolean isSpoiled() {
        return spoiled;
    }

    boolean has(Flag flag) {
        return flags.contains(flag);
    }

    long queuedBytes() {
        return queuedBytes;
    }

    List<Queued> queued() {
        return queue;
    }

    void begin() {
        open = true;
        queue = new ArrayList<>();
    }

    /** @param needs the flags that the command is admitted by */
    void queue(Command command, Set<Flag> needs, Request request) {
        queue.add(new Queued(command, request.copy()));
        queuedBytes += request.wire().length() + OVERHEAD_BYTES;
        flags.addAll(needs);
    }

    /** A command was refused, so an open transaction must not run. */
    void spoil() {
        spoiled = open;
    }

    void execute() {
        open = false;
        executing = true;
    }

    void end() {
        open = false;
        executing = false;
        spoiled = false;
        queue = List.of();
        queuedBytes = 0;
        flags.clear();
    }
}
