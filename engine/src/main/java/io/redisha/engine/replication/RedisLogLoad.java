package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.DamagedFile;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.persistence.rdb.RdbException;
import io.redisha.engine.persistence.rdb.RdbLoader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads the append-only files of Redis or Valkey, and leaves them as they are. Each is a snapshot, commands or both. */
final class RedisLogLoad {
    private static final Logger LOG = LoggerFactory.getLogger(RedisLogLoad.class);
    private static final int PIECE_BYTES = 256 * 1024;
    private static final Pattern SNAPSHOT_START = Pattern.compile("REDIS|VALKE");

    private final Node node;
    private final Supplier<Replay> replays;
    private final Queue<String> names;
    private final Consumer<@Nullable IOException> done;
    private final byte[] piece = new byte[PIECE_BYTES];
    private String name = "";
    private @Nullable RdbLoader snapshot;
    private @Nullable Replay replay;
    private long position;
    private long commandsPosition;
    private int pieceLength;

    RedisLogLoad(Node node, Supplier<Replay> replays, List<String> names, Consumer<@Nullable IOException> done) {
        this.node = node;
        this.replays = replays;
        this.names = new ArrayDeque<>(names);
        this.done = done;
    }

    void start() {
        name = names.remove();
        snapshot = null;
        replay = replays.get();
        position = 0;
        commandsPosition = 0;
        LOG.info("Loading Redis' {}", node.disk().describe(name));
        read();
    }

    private void read() {
        EventLoop.DiskWork read = () -> {
            try (Disk.File file = node.disk().open(name)) {
                pieceLength = file.read(position, piece);
            }
        };
        node.loop().offload(read, failure -> {
            if (failure != null) {
                done.accept(failure);
            } else if (pieceLength < 0) {
                endFile(requireNonNull(replay));
            } else {
                load(requireNonNull(replay));
            }
        });
    }

    private void load(Replay commands) {
        if (position == 0
                && SNAPSHOT_START
                        .matcher(new String(piece, 0, Math.min(5, pieceLength), US_ASCII))
                        .matches()) {
            snapshot = new RdbLoader(node.keyspace());
        }
        int taken;
        try {
            taken = snapshot == null ? 0 : snapshot.feed(piece, 0, pieceLength);
        } catch (RdbException e) {
            fail(String.valueOf(e.getMessage()));
            return;
        }
        commandsPosition += taken;
        position += pieceLength;
        String failure;
        try {
            failure = commands.feed(piece, taken, pieceLength - taken);
        } catch (IOException e) {
            done.accept(e);
            return;
        }
        if (failure == null) {
            read();
        } else {
            fail("the command after byte " + (commandsPosition + commands.appliedBytes()) + " fails: " + failure);
        }
    }

    private void endFile(Replay commands) {
        commands.close();
        long end = commandsPosition + commands.appliedBytes();
        boolean torn = end < position;
        if ((snapshot != null && !snapshot.isComplete())
                || (torn
                        && (!names.isEmpty()
                                || !node.settings().log.loadsTornTail.get()))) {
            fail("the file is cut off at byte " + position);
        } else if (!names.isEmpty()) {
            start();
        } else {
            if (torn) {
                LOG.warn(
                        "Leaving out the torn end of {}, after byte {}",
                        node.disk().describe(name),
                        end);
            }
            done.accept(null);
        }
    }

    private void fail(String reason) {
        if (snapshot != null) {
            snapshot.abandon();
        }
        done.accept(new DamagedFile(node.disk().describe(name) + ": " + reason));
    }
}
