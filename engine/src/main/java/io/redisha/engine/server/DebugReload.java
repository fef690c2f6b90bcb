package io.redisha.engine.server;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.persistence.LocalDisk;
import io.redisha.engine.persistence.rdb.RdbException;
import io.redisha.engine.persistence.rdb.RdbLoader;
import io.redisha.engine.persistence.rdb.RdbWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Export;
import io.redisha.engine.store.Keyspace;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code DEBUG RELOAD}. It keeps the loop throughout, so that no client or replica sees the data missing. */
final class DebugReload {
    private static final Logger LOG = LoggerFactory.getLogger(DebugReload.class);
    private static final int PIECE_BYTES = 128 * 1024;

    private DebugReload() {}

    static void run(DataNode node, Call call) {
        Disk disk = new LocalDisk(Path.of(node.server.settings.directory.get()));
        if (!node.replication.isWorthSaving() || node.shutdown.isUnderWay()) {
            throw CommandException.error("DEBUG RELOAD is not possible while the data is replaced or saved for good");
        }
        // Only one snapshot can be taken at a time.
        node.saves.cancel();
        node.replication.log().giveUpCompaction();
        node.replication.replicas().disconnectSyncing();
        String name = node.server.settings.snapshotName.get();
        String draft = name + "." + node.server.settings.peerPort() + ".reloading";
        try (Disk.File file = disk.create(draft)) {
            save(node, file);
            file.sync();
            disk.rename(draft, name);
            load(node, file);
        } catch (IOException e) {
            throw CommandException.error("Cannot save " + disk.describe(name) + ": " + e.getMessage());
        }
        call.reply().ok();
    }

    private static void save(DataNode node, Disk.File file) throws IOException {
        // An export must not be interrupted in the middle of a step.
        List<IOException> failures = new ArrayList<>();
        RdbWriter writer = new RdbWriter(node.server.keyspace, (bytes, offset, length) -> {
            try {
                if (failures.isEmpty()) {
                    file.append(bytes, offset, length);
                }
            } catch (IOException e) {
                failures.add(e);
            }
        });
        Export export = writer.begin(node.replication.aux());
        while (!export.isComplete()) {
            export.advance();
        }
        writer.finish();
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    private static void load(DataNode node, Disk.File file) {
        Keyspace keyspace = node.server.keyspace;
        node.host.beforeDataReplaced();
        keyspace.databases().forEach(Database::flush);
        keyspace.reclaimAll();
        RdbLoader loader = new RdbLoader(keyspace);
        byte[] piece = new byte[PIECE_BYTES];
        try {
            for (long position = 0; !loader.isComplete(); ) {
                int length = file.read(position, piece);
                if (length < 0) {
                    throw new EOFException();
                }
                position += loader.feed(piece, 0, length);
            }
        } catch (IOException | RdbException e) {
            LOG.error("Stopping, as the snapshot that was just saved does not load", e);
            node.server.exit(1);
            throw CommandException.error("The snapshot does not load");
        }
    }
}
