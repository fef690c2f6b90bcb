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

    /** @param whole false if the data was about to be replaced, which the segments that were left out hold part of */
    record Result(Member.@Nullable Proof proof, boolean whole, long bytes) {}

    private final Node node;
    private final Replication replication;
    private final Replication.Host host;
    private final LogFiles files;
    private final long firstNumber;
    private final Queue<Long> numbers;
    private final Consumer<Result> done;
    private final Consumer<@Nullable IOException> failed;
    private long number;
    private @Nullable SegmentReader reader;
    private List<Entry> entries = List.of();
    private @Nullable Replay replay;
    private Member.@Nullable Proof proof;
    private boolean whole = true;
    private long bytes;

    LogLoad(
            Node node,
            Replication replication,
            Replication.Host host,
            NavigableSet<Long> numbers,
            Consumer<Result> done,
            Consumer<@Nullable IOException> failed) {
        this.node = node;
        this.replication = replication;
        this.host = host;
        this.numbers = new ArrayDeque<>(numbers);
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
        long position = segment.position();
        step(() -> entries = segment.next(), () -> {
            try {
                applyEntries(segment);
            } catch (IllegalArgumentException e) {
                failed.accept(new DamagedFile(describe() + ": after byte " + position + ", " + e.getMessage()));
            }
        });
    }

    private void applyEntries(SegmentReader segment) {
        for (Entry entry : entries) {
            if (entry instanceof Entry.Start start && !start.continues() && number != firstNumber) {
                whole = false;
            }
            if (whole) {
                apply(entry);
            } else if (entry instanceof Entry.Start start && start.continues()) {
                throw new IllegalArgumentException("the log goes on from a snapshot that is missing");
            }
        }
        if (whole && !entries.isEmpty()) {
            read();
        } else {
            endSegment(segment);
        }
    }

    private void apply(Entry entry) {
        ReplicationStream stream = replication.stream();
        switch (entry) {
            case Entry.Start start -> {
                if (start.offset() != stream.offset()) {
                    throw new IllegalArgumentException("the segment starts at offset " + start.offset()
                            + ", but the files before it end at " + stream.offset());
                }
                replay = new Replay(replication, host, true);
            }
            case Entry.Data data -> {
                String failure = requireNonNull(replay).feed(data.bytes(), data.offset(), data.length());
                if (failure != null) {
                    throw new IllegalArgumentException("a command fails: " + failure);
                }
            }
            case Entry.History history -> stream.rename(History.parse(history.text()));
            case Entry.Voter voter -> proof = Vouching.parse(voter);
        }
    }

    private void endSegment(SegmentReader segment) {
        if (replay != null) {
            replay.close();
            replay = null;
        }
        bytes += segment.position();
        if (!numbers.isEmpty()) {
            step(segment::close, this::start);
        } else if (!whole) {
            LOG.warn("The log holds the data from before a sync or a snapshot that did not finish");
            step(segment::close, () -> done.accept(new Result(null, false, bytes)));
        } else if (segment.isTorn() && !node.settings().log.loadsTornTail.get()) {
            failed.accept(new DamagedFile(
                    describe() + " is cut off after byte " + segment.position() + ", and aof-load-truncated is no"));
        } else {
            if (segment.isTorn()) {
                LOG.warn("Cutting off the torn end of {}, after byte {}", describe(), segment.position());
            }
            step(() -> settle(segment), () -> done.accept(new Result(proof, true, bytes)));
        }
    }

    /** What a killed process wrote may be in the kernel's cache alone, and the next segment will build on it. */
    private void settle(SegmentReader segment) throws IOException {
        segment.close();
        try (Disk.File file = node.disk().edit(files.segment(number))) {
            file.truncate(segment.position());
            file.sync();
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

    private String describe() {
        return node.disk().describe(files.segment(number));
    }
}
