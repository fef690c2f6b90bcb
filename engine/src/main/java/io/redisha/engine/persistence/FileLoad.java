package io.redisha.engine.persistence;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.rdb.RdbException;
import io.redisha.engine.persistence.rdb.RdbLoader;
import io.redisha.engine.store.Keyspace;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Loads a snapshot file into the keyspace a piece at a time, so that the server goes on answering meanwhile. */
public final class FileLoad {
    private static final int PIECE_BYTES = 256 * 1024;

    private final EventLoop loop;
    private final Disk disk;
    private final String name;
    private final Keyspace keyspace;
    private final Duration keyDelay;
    private final RdbLoader loader;
    private final Consumer<Result> done;

    /** The disk thread fills one piece while the loop loads the other. */
    private byte[] piece = new byte[PIECE_BYTES];

    private byte[] otherPiece = new byte[PIECE_BYTES];
    private Disk.@Nullable File file;
    private long position;
    private long delayedKeys;
    private int pieceLength;
    private boolean finished;

    public sealed interface Result {}

    public record Loaded(Map<String, String> aux, long bytes) implements Result {}

    public record Missing() implements Result {}

    /** The keyspace may hold part of the file. */
    public record Failed(IOException cause) implements Result {}

    private FileLoad(
            EventLoop loop, Disk disk, String name, Keyspace keyspace, Duration keyDelay, Consumer<Result> done) {
        this.loop = loop;
        this.disk = disk;
        this.name = name;
        this.keyspace = keyspace;
        this.keyDelay = keyDelay;
        this.done = done;
        loader = new RdbLoader(keyspace);
    }

    public static void start(EventLoop loop, Disk disk, String name, Keyspace keyspace, Consumer<Result> done) {
        start(loop, disk, name, keyspace, Duration.ZERO, done);
    }

    /** @param keyDelay slows the load, so that one can see how clients and sentinels take a long one */
    public static void start(
            EventLoop loop, Disk disk, String name, Keyspace keyspace, Duration keyDelay, Consumer<Result> done) {
        new FileLoad(loop, disk, name, keyspace, keyDelay, done).readPiece();
    }

    private void readPiece() {
        EventLoop.DiskWork read = () -> {
            if (file == null) {
                file = disk.open(name);
            }
            pieceLength = file.read(position, piece);
        };
        loop.offload(read, this::loadPiece);
    }

    private void loadPiece(@Nullable IOException failure) {
        if (finished) {
            return;
        }
        if (failure instanceof NoSuchFileException) {
            finish(new Missing());
        } else if (failure != null) {
            loader.abandon();
            finish(new Failed(new IOException(disk.describe(name) + ": " + failure, failure)));
        } else if (pieceLength < 0) {
            fail("the file is cut off at byte " + position);
        } else {
            load(piece, pieceLength);
        }
    }

    private void load(byte[] bytes, int length) {
        long start = position;
        position += length;
        piece = otherPiece;
        otherPiece = bytes;
        if (keyDelay.isZero()) {
            readPiece();
        }
        // New keys count as used at this time.
        keyspace.setTime(loop.unixMillis(), keyspace.expiryRule());
        long end;
        try {
            end = start + loader.feed(bytes, 0, length);
        } catch (RdbException e) {
            fail(String.valueOf(e.getMessage()));
            return;
        }
        if (!keyDelay.isZero()) {
            continueAfterDelay(end);
        } else if (loader.isComplete()) {
            finish(new Loaded(loader.aux(), end));
        }
    }

    private void continueAfterDelay(long end) {
        long newKeys = keyspace.keyCount() - delayedKeys;
        delayedKeys += newKeys;
        Runnable next = loader.isComplete() ? () -> finish(new Loaded(loader.aux(), end)) : this::readPiece;
        loop.schedule(keyDelay.multipliedBy(newKeys), next);
    }

    private void fail(String reason) {
        loader.abandon();
        finish(new Failed(new DamagedFile(disk.describe(name) + ": " + reason)));
    }

    private void finish(Result result) {
        finished = true;
        EventLoop.DiskWork close = () -> {
            if (file != null) {
                file.close();
            }
        };
        loop.offload(close, ignored -> done.accept(result));
    }
}
