package io.redisha.engine.replication;

import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.persistence.FileLoad;
import io.redisha.engine.persistence.FileSink;
import io.redisha.engine.persistence.rdb.RdbException;
import io.redisha.engine.persistence.rdb.RdbLoader;
import io.redisha.engine.store.Database;
import java.util.Map;

/**
 * Turns a master's snapshot into this node's data. Two data sets do not fit in memory, and a transfer can break, so a
 * node with something to lose keeps it until the whole snapshot is on disk. An empty node loads straight from the link.
 */
abstract sealed class Intake implements ByteSink {
    interface Listener {
        /** The old data is about to go, and the keyspace is not to be served until the load ends. */
        void onLoadStart();

        void onLoaded(Map<String, String> aux);

        /** @param dataLost whether the load had started; the keyspace is then empty */
        void onFailed(String reason, boolean dataLost);

        /** {@link #isBusy} may have changed. */
        void onProgress();
    }

    final Node node;
    final Listener listener;

    private Intake(Node node, Listener listener) {
        this.node = node;
        this.listener = listener;
    }

    /** @param checked whether the caller verifies the bytes before it calls {@link #end} */
    static Intake start(Node node, boolean hasDataToLose, boolean checked, Listener listener) {
        return hasDataToLose ? new ThroughDisk(node, listener) : new Direct(node, checked, listener);
    }

    /** Whether the link should wait before it reads more. */
    abstract boolean isBusy();

    /** All the bytes have come. From here on the intake needs no link, and cannot be cancelled. */
    abstract void end();

    /** The transfer broke. The listener hears of it as a failure. */
    abstract void cancel();

    final void dropData() {
        node.keyspace().databases().forEach(Database::flush);
        node.keyspace().reclaimAll();
    }

    private static final class Direct extends Intake {
        private final RdbLoader loader;
        private boolean failed;

        Direct(Node node, boolean checked, Listener listener) {
            super(node, listener);
            listener.onLoadStart();
            dropData();
            loader = new RdbLoader(node.keyspace());
            if (checked) {
                loader.skipChecksum();
            }
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            try {
                if (!failed && !loader.isComplete()) {
                    loader.feed(bytes, offset, length);
                }
            } catch (RdbException e) {
                fail(String.valueOf(e.getMessage()));
            }
        }

        @Override
        boolean isBusy() {
            return false;
        }

        @Override
        void end() {
            if (!failed && loader.isComplete()) {
                listener.onLoaded(loader.aux());
            } else {
                cancel();
            }
        }

        @Override
        void cancel() {
            fail("the snapshot was cut off");
        }

        private void fail(String reason) {
            if (!failed) {
                failed = true;
                loader.abandon();
                dropData();
                listener.onFailed(reason, true);
            }
        }
    }

    private static final class ThroughDisk extends Intake {
        private final String name;
        private final FileSink file;

        ThroughDisk(Node node, Listener listener) {
            super(node, listener);
            name = node.temporaryName("receiving");
            file = new FileSink(node.loop(), node.disk(), name, listener::onProgress);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            file.write(bytes, offset, length);
        }

        @Override
        boolean isBusy() {
            return file.isBusy();
        }

        @Override
        void end() {
            file.finish(failure -> {
                if (failure != null) {
                    fail("cannot write " + node.disk().describe(name) + ": " + failure, false);
                    return;
                }
                listener.onLoadStart();
                dropData();
                FileLoad.start(node.loop(), node.disk(), name, node.keyspace(), this::loaded);
            });
        }

        private void loaded(FileLoad.Result result) {
            if (result instanceof FileLoad.Loaded loaded) {
                file.discard();
                listener.onLoaded(loaded.aux());
            } else {
                dropData();
                fail(
                        result instanceof FileLoad.Failed failed
                                ? String.valueOf(failed.cause().getMessage())
                                : name + " has vanished",
                        true);
            }
        }

        @Override
        void cancel() {
            fail("the snapshot was cut off", false);
        }

        private void fail(String reason, boolean dataLost) {
            file.discard();
            listener.onFailed(reason, dataLost);
        }
    }
}
