package io.redisha.engine.replication;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.EventLoop;
import io.redisha.engine.persistence.DamagedFile;
import io.redisha.engine.persistence.Disk;
import io.redisha.engine.persistence.log.Entry;
import io.redisha.engine.persistence.log.LogFiles;
import io.redisha.engine.persistence.log.SegmentReader;
import io.redisha.engine.quorum.Member;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Replays the segments that follow a loaded snapshot. It changes no file until all of them have proved good. */
final class LogLoad {
    private static final Logger LOG = LoggerFactory.getLogger(LogLoad.class);
    private static final int PIECE_BYTES = 16 * 1024;

    private record Segment(String name, long syncedBytes, long goodBytes, boolean torn) {}

    private final Node node;
    private final Replication replication;
    private final Replication.Host host;
    private final LogFiles files;
    private final long firstNumber;
    private final long snapshotBytes;
    private final Queue<Long> numbers;
    private final Consumer<AppendLog.Loaded> done;
    private final Consumer<@Nullable IOException> failed;
    private final List<Segment> read = new ArrayList<>();
    private long number;
    private @Nullable SegmentReader reader;
    private List<SegmentReader.Placed> entries = List.of();
    private @Nullable Replay replay;
    private Vouching.@Nullable Claim claim;

    /** False from a segment on that was waiting for a snapshot of its own. Such a one gives only the promise. */
    private boolean whole = true;

    LogLoad(
            Node node,
            Replication replication,
            Replication.Host host,
            NavigableSet<Long> numbers,
            long snapshotBytes,
            Consumer<AppendLog.Loaded> done,
            Consumer<@Nullable IOException> failed) {
        this.node = node;
        this.replication = replication;
        this.host = host;
        this.numbers = new ArrayDeque<>(numbers);
        this.snapshotBytes = snapshotBytes;
        this.done = done;
        this.failed = failed;
        files = replication.log().files();
        firstNumber = numbers.first();
    }

    void start() {
        number = numbers.remove();
        step(() -> reader = new SegmentReader(files, number), this::read);
    }

    private void read() {
        SegmentReader segment = requireNonNull(reader);
        step(() -> entries = segment.next(), () -> {
            if (entries.isEmpty()) {
                endSegment(segment);
                return;
            }
            try {
                applyEntries();
            } catch (IOException e) {
                failed.accept(e);
                return;
            }
            read();
        });
    }

    private void applyEntries() throws IOException {
        for (SegmentReader.Placed placed : entries) {
            try {
                apply(placed.entry());
            } catch (IllegalArgumentException e) {
                throw new DamagedFile(node.disk().describe(files.segment(number)) + ": at byte " + placed.position()
                        + ", " + e.getMessage());
            }
        }
    }

    private void apply(Entry entry) throws IOException {
        switch (entry) {
            case Entry.Start start -> begin(start);
            case Entry.Data data
            when whole -> {
                String failure = requireNonNull(replay).feed(data.bytes(), data.offset(), data.length());
                if (failure != null) {
                    throw new IllegalArgumentException("a command fails: " + failure);
                }
            }
            case Entry.History history when whole -> replication.stream().rename(History.parse(history.text()));
            case Entry.Voter voter -> {
                Vouching.Claim later = Vouching.Claim.parse(voter);
                boolean same = claim != null
                        && later != null
                        && claim.proof().id() == later.proof().id();
                claim = whole || same ? later : null;
            }
            case Entry.Data _, Entry.History _ -> {}
        }
    }

    private void begin(Entry.Start start) {
        long offset = replication.stream().offset();
        if (!start.continues() && number != firstNumber) {
            whole = false;
        } else if (!whole) {
            throw new IllegalArgumentException("the log goes on from a snapshot that is missing");
        } else if (start.offset() != offset) {
            String before = read.isEmpty()
                    ? files.snapshot(number)
                    : read.getLast().name() + ", which is good up to byte "
                            + read.getLast().goodBytes() + ",";
            throw new IllegalArgumentException(
                    "the stream goes on from offset " + start.offset() + ", but " + before + " ends at " + offset);
        } else {
            replay = new Replay(replication, host, true);
        }
    }

    private void endSegment(SegmentReader segment) {
        if (replay != null) {
            replay.close();
            replay = null;
        }
        read.add(new Segment(files.segment(number), segment.syncedBytes(), segment.position(), segment.isTorn()));
        step(segment::close, numbers.isEmpty() ? this::finish : this::start);
    }

    private void finish() {
        for (Segment segment : read.stream().filter(Segment::torn).toList()) {
            String name = node.disk().describe(segment.name());
            if (!node.settings().log.loadsTornTail.get()) {
                failed.accept(new DamagedFile(
                        name + ": at byte " + segment.goodBytes() + ", the end is torn, and aof-load-truncated is no"));
                return;
            }
            LOG.warn("Cutting off the torn end of {}, at byte {}", name, segment.goodBytes());
        }
        if (!whole) {
            LOG.warn("The log holds the data from before a sync or a snapshot that did not finish");
        }
        LogGrowth.Size size = new LogGrowth.Size(
                snapshotBytes,
                read.size(),
                read.stream().mapToLong(Segment::goodBytes).sum());
        step(this::settle, () -> done.accept(new AppendLog.Loaded(firstNumber, whole, size, proof())));
    }

    private Member.@Nullable Proof proof() {
        if (claim != null && !claim.home().equals(Vouching.homeOf(node.settings()))) {
            LOG.warn("The log was written at the address '{}', so its voter is not this node", claim.home());
            return null;
        }
        return claim == null ? null : claim.proof();
    }

    /**
     * What a killed process wrote may be in the kernel's cache alone, and the next segment will build on it. After a
     * failed sync the kernel takes it for written, so it is written again.
     */
    private void settle() throws IOException {
        byte[] piece = new byte[PIECE_BYTES];
        for (Segment segment : read) {
            try (Disk.File file = node.disk().edit(segment.name())) {
                file.truncate(segment.goodBytes());
                for (long at = segment.syncedBytes(); at < segment.goodBytes(); at += piece.length) {
                    file.write(at, piece, 0, file.read(at, piece));
                }
                file.sync();
            }
        }
    }

    private void step(EventLoop.DiskWork work, Runnable next) {
        node.loop().offload(work, failure -> {
            if (failure == null) {
                next.run();
            } else {
                failed.accept(failure);
            }
        });
    }
}
