package io.redisha.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Records;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A snapshot with a CRC-32C for its transfer has no checksum that would guard it on the replica's disk. */
class CheckedSyncTest {
    private static final Slice KEY = Slice.of("own");

    @AutoClose
    private final LoneNode replica = new LoneNode(new MemoryDisk(), "--replicaof master 1");

    @Test
    void aReplicaThatIsStillEmptyTakesIt() {
        replica.dialled.onOpen();

        receiveCheckedSync();

        assertThat(replica.replication().isLinkUp()).isTrue();
    }

    @Test
    void aReplicaThatHasGainedDataSinceItAskedRefusesIt() {
        replica.dialled.onOpen();
        replica.keyspace().database(0).putString(KEY, Slice.of("v"), Records.NO_EXPIRY);

        receiveCheckedSync();

        assertThat(replica.replication().isLinkUp()).isFalse();
        assertThat(replica.keyspace().database(0).contains(KEY)).isTrue();
    }

    private void receiveCheckedSync() {
        byte[] replies = new MasterLinkFuzzer().seeds().getFirst();
        assertThat(replies).asString().contains("$CRC32C:");
        replica.dialled.onData(Unpooled.wrappedBuffer(replies));
        replica.settle();
    }
}
