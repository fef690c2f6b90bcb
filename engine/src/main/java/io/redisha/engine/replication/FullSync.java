package io.redisha.engine.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.engine.persistence.Snapshotter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/** One snapshot, streamed to all the replicas that were waiting when it began. */
final class FullSync implements Snapshotter.Job {
    private final Node node;
    private final ReplicationStream stream;
    private final Runnable onProgress;
    private final Supplier<Map<String, String>> aux;
    private final List<Replica> receivers = new ArrayList<>();
    private final List<SnapshotFeed> feeds = new ArrayList<>();
    private final String endMark;
    private final CRC32C checksum = new CRC32C();
    private boolean checked;
    private boolean begun;

    FullSync(Node node, ReplicationStream stream, Supplier<Map<String, String>> aux, Runnable onProgress) {
        this.node = node;
        this.stream = stream;
        this.aux = aux;
        this.onProgress = onProgress;
        endMark = History.randomId(node.random());
        node.snapshotter().submit(this);
    }

    boolean hasBegun() {
        return begun;
    }

    void add(Replica replica) {
        receivers.add(replica);
    }

    /** Returns whether that was the last receiver, in which case the snapshot is given up. */
    boolean remove(Replica replica) {
        receivers.remove(replica);
        feeds.remove(replica.feed);
        if (receivers.isEmpty()) {
            node.snapshotter().cancel(this);
        }
        return receivers.isEmpty();
    }

    @Override
    public Map<String, String> begin() {
        begun = true;
        checked = receivers.stream().allMatch(replica -> replica.readsEndMark && replica.readsCrc32c);
        stream.selectAgain();
        for (Replica replica : receivers) {
            replica.state = Replica.State.RECEIVING_SNAPSHOT;
            replica.sentOffset = stream.offset();
            if (replica.speaksPsync) {
                replica.send("+FULLRESYNC " + stream.history().id() + " " + stream.offset() + "\r\n");
            }
            if (replica.readsEndMark) {
                replica.send((checked ? SnapshotTransfer.CHECKED : SnapshotTransfer.MARKED) + endMark + "\r\n");
            }
            replica.feed = new SnapshotFeed(node, replica.link, !replica.readsEndMark, this::onFeedProgress);
            feeds.add(replica.feed);
        }
        return aux.get();
    }

    @Override
    public boolean hasOwnChecksum() {
        return checked;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (checked) {
            checksum.update(bytes, offset, length);
        }
        for (SnapshotFeed feed : feeds) {
            feed.write(bytes, offset, length);
        }
    }

    @Override
    public boolean isBusy() {
        return anyFeed(SnapshotFeed::isBusy);
    }

    @Override
    public boolean isFull() {
        return anyFeed(SnapshotFeed::isFull);
    }

    private boolean anyFeed(Predicate<SnapshotFeed> condition) {
        for (int i = 0; i < feeds.size(); i++) {
            if (condition.test(feeds.get(i))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void endTurn() {
        onProgress.run();
    }

    @Override
    public void end() {
        if (checked) {
            ByteBuffer trailer = ByteBuffer.allocate(Integer.BYTES).putInt((int) checksum.getValue());
            write(trailer.array(), 0, Integer.BYTES);
        }
        for (SnapshotFeed feed : feeds) {
            if (!feed.isCollecting()) {
                feed.write(endMark.getBytes(UTF_8), 0, endMark.length());
            }
            feed.end();
        }
        feeds.clear();
        onProgress.run();
    }

    private void onFeedProgress() {
        onProgress.run();
        node.snapshotter().resume();
    }
}
