package io.redisha.engine.sentinel;

import io.redisha.engine.config.PendingRewrite;
import io.redisha.engine.net.EventLoop;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the state off the loop, one write at a time. Changes made meanwhile share the next write. */
final class Storage {
    private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

    interface Listener {
        void onStored(long revision, boolean succeeded);
    }

    private final EventLoop loop;
    private final Sentinel.Host host;
    private final Supplier<List<List<String>>> state;
    private final Listener listener;
    private @Nullable StateFile file;
    private long wanted;
    private boolean whole;
    private boolean busy;
    private boolean failing;

    Storage(EventLoop loop, Sentinel.Host host, Supplier<List<List<String>>> state, Listener listener) {
        this.loop = loop;
        this.host = host;
        this.state = state;
        this.listener = listener;
    }

    /** Uses the file from now on, if a first write to it works. Without a file, the state lives in memory only. */
    void open(StateFile candidate) {
        try {
            candidate.write(state.get());
            file = candidate;
        } catch (IOException e) {
            LOG.info(
                    "The sentinel keeps its state in memory, as it cannot rewrite {}: {}",
                    candidate.path(),
                    e.toString());
        }
    }

    boolean hasFile() {
        return file != null;
    }

    void store(long revision) {
        wanted = revision;
        if (!busy) {
            busy = true;
            loop.execute(this::write);
        }
    }

    /** Has the next write include the server's own settings and its users. */
    void includeServerSettings() {
        whole = true;
    }

    private void write() {
        long revision = wanted;
        StateFile target = file;
        if (target == null) {
            finish(revision, null);
            return;
        }
        List<List<String>> lines = state.get();
        if (whole) {
            whole = false;
            PendingRewrite settings = host.captureSettings(target.path());
            loop.offload(() -> target.writeWhole(lines, settings), failure -> finish(revision, failure));
            return;
        }
        loop.offload(() -> target.write(lines), failure -> {
            if (failure instanceof NoSuchFileException) {
                includeServerSettings();
                write();
            } else {
                finish(revision, failure);
            }
        });
    }

    private void finish(long revision, @Nullable IOException failure) {
        if (failure != null && !failing) {
            LOG.error("The sentinel gives no vote until it can rewrite its file again: {}", failure.toString());
        }
        failing = failure != null;
        busy = false;
        if (wanted > revision) {
            store(wanted);
        }
        listener.onStored(revision, !failing);
    }
}
