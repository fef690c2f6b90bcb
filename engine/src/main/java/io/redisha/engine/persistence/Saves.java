package io.redisha.engine.persistence;

import io.redisha.engine.config.SavePoint;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.EventLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Saves the snapshot file, when asked to and at the save points. */
public final class Saves {
    private static final Logger LOG = LoggerFactory.getLogger(Saves.class);
    private static final long RETRY_MILLIS = 5000;
    private static final Duration DELAY_STEP = Duration.ofMillis(10);
    private static final long NEVER = -1;

    private final EventLoop loop;
    private final Disk disk;
    private final Settings settings;
    private final Snapshotter snapshotter;
    private final Supplier<Map<String, String>> aux;
    private final LongSupplier changeCount;
    private final Supplier<EventLoop.DiskWork> afterwards;
    private @Nullable Save current;
    private long savedChanges;
    private long savedAtUnixMillis;
    private long triedAtUnixMillis;
    private boolean failed;
    private long hurriedChanges;
    private long startedCount;
    private long lastSeconds = NEVER;

    /**
     * @param aux gives the fields to store beside the data, at the snapshot's instant
     * @param afterwards gives, at that instant, what is to be done once the file is on disk
     */
    public Saves(
            EventLoop loop,
            Disk disk,
            Settings settings,
            Snapshotter snapshotter,
            Supplier<Map<String, String>> aux,
            LongSupplier changeCount,
            Supplier<EventLoop.DiskWork> afterwards) {
        this.loop = loop;
        this.disk = disk;
        this.settings = settings;
        this.snapshotter = snapshotter;
        this.aux = aux;
        this.changeCount = changeCount;
        this.afterwards = afterwards;
        savedAtUnixMillis = loop.unixMillis();
    }

    public long unsavedChanges() {
        return changeCount.getAsLong() - savedChanges;
    }

    public long savedAtUnixSeconds() {
        return savedAtUnixMillis / 1000;
    }

    public boolean isSaving() {
        return current != null;
    }

    public boolean hasFailed() {
        return failed;
    }

    public long startedCount() {
        return startedCount;
    }

    /** How long the running save has taken, or -1 if there is none. */
    public long currentSeconds() {
        return current == null ? NEVER : (loop.unixMillis() - triedAtUnixMillis) / 1000;
    }

    /** How long the last save took, or -1 if none has ended. */
    public long lastSeconds() {
        return lastSeconds;
    }

    /** Makes any save point due until the changes so far have been saved. */
    public void hurry() {
        hurriedChanges = changeCount.getAsLong();
    }

    /** @param due whether to save even if no save point asks for it */
    public void tick(boolean due) {
        long now = loop.unixMillis();
        if (current != null || (failed && now - triedAtUnixMillis < RETRY_MILLIS)) {
            return;
        }
        if (due || isSavePointDue(now)) {
            save(failure -> {});
        }
    }

    private boolean isSavePointDue(long nowMillis) {
        boolean hurried = savedChanges < hurriedChanges;
        long unsavedMillis = nowMillis - savedAtUnixMillis;
        for (SavePoint point : settings.savePoints.get()) {
            if (hurried || (unsavedChanges() >= point.changes() && unsavedMillis >= 1000 * point.seconds())) {
                return true;
            }
        }
        return false;
    }

    /** Saves the data as it is from now on, in place of any save that is running. */
    public void save(Consumer<@Nullable IOException> done) {
        cancel();
        triedAtUnixMillis = loop.unixMillis();
        startedCount++;
        current = new Save(done);
        snapshotter.submit(current);
    }

    public void cancel() {
        if (current != null) {
            current.cancel();
            current = null;
        }
    }

    private final class Save implements Snapshotter.Job {
        private final String name = settings.snapshotName.get();
        private final FileSink file =
                new FileSink(loop, disk, name + "." + settings.port.get() + ".saving", snapshotter::resume);
        private final Consumer<@Nullable IOException> done;
        private long changesAtStart;
        private long keyCount;
        private EventLoop.DiskWork lastStep = () -> {};
        private boolean cancelled;

        Save(Consumer<@Nullable IOException> done) {
            this.done = done;
        }

        @Override
        public Map<String, String> begin() {
            changesAtStart = changeCount.getAsLong();
            keyCount = snapshotter.keyCount();
            lastStep = afterwards.get();
            return aux.get();
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            file.write(bytes, offset, length);
        }

        @Override
        public boolean isBusy() {
            return file.isBusy();
        }

        @Override
        public void end() {
            commitAfterDelay(loop.monotonicMillis());
        }

        /** The setting is read again and again, so that turning it off ends the wait. */
        private void commitAfterDelay(long sinceMillis) {
            if (cancelled) {
                return;
            }
            if (loop.monotonicMillis() - sinceMillis < keyCount * settings.keySaveMicros.get() / 1000) {
                loop.schedule(DELAY_STEP, () -> commitAfterDelay(sinceMillis));
                return;
            }
            file.commit(name, failure -> {
                if (failure == null) {
                    loop.offload(lastStep, this::committed);
                } else {
                    committed(failure);
                }
            });
        }

        void cancel() {
            cancelled = true;
            snapshotter.cancel(this);
            file.discard();
            loop.execute(() -> done.accept(new IOException("the save was cancelled")));
        }

        private void committed(@Nullable IOException failure) {
            if (cancelled) {
                return;
            }
            lastSeconds = currentSeconds();
            current = null;
            failed = failure != null;
            if (failure == null) {
                savedChanges = changesAtStart;
                savedAtUnixMillis = loop.unixMillis();
                LOG.info("Saved {}", disk.describe(name));
            } else {
                file.discard();
                LOG.error("Cannot save {}: {}", disk.describe(name), failure.toString());
            }
            done.accept(failure);
        }
    }
}
