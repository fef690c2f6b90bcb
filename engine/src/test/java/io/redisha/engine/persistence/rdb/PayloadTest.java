package io.redisha.engine.persistence.rdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PayloadTest {
    private static final Slice KEY = Slice.of("k");

    @AutoClose
    private final Keyspace keyspace = new Keyspace(1, new Random(1));

    private final Database database = keyspace.database(0);
    private final PayloadReader reader = new PayloadReader(keyspace);

    private static Slice payload(String hex, int version) {
        byte[] content = HexFormat.ofDelimiter(" ").parseHex(hex);
        ByteBuffer bytes = ByteBuffer.allocate(content.length + 10).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(content).putShort((short) version);
        return Slice.of(bytes.putLong(Crc64.update(0, bytes.array(), 0, bytes.position()))
                .array());
    }

    @Test
    void badContentBehindAGoodChecksumChangesNothingAndLeaksNothing() {
        database.putString(KEY, Slice.of("old"), Records.NO_EXPIRY);
        long usedBytes = keyspace.usedBytes();
        List<String> contents = List.of(
                "", // No type.
                "63 00", // An unknown type.
                "00 80 10 00 00 00 61", // A string that declares 256 MiB.
                "00 01 61 62", // A byte after the value.
                "01 00", // An empty list.
                "01 81 7f ff ff ff ff ff ff ff 01 61", // A list that declares 2^63 - 1 elements.
                "02 02 01 61 01 61", // A member twice.
                "05 01 01 61 00 00 00 00 00 00 f8 7f"); // A score that is not a number.
        for (String content : contents) {
            assertThatThrownBy(() -> reader.restore(payload(content, 11), database, KEY, Records.NO_EXPIRY))
                    .hasMessage("Bad data format");
        }
        assertThat(Records.value(database.find(KEY), new Span()).toArray())
                .asString()
                .isEqualTo("old");
        assertThat(keyspace.usedBytes()).isEqualTo(usedBytes);
    }

    @Test
    void newerServersPayloadsAreReadButAreNotForRedis72() {
        for (int version : List.of(9, 11, 12, 14, 80)) {
            reader.restore(payload("00 01 61", version), database, KEY, Records.NO_EXPIRY);
            assertThat(reader.wasPortable()).isEqualTo(version <= 11);
        }
        assertThatThrownBy(() -> reader.restore(payload("00 01 61", 15), database, KEY, Records.NO_EXPIRY))
                .hasMessage("DUMP payload version or checksum are wrong");
    }

    @Test
    void noRoomIsMadeForMoreMembersThanThePayloadHasBytes() {
        Slice payload = payload("02 80 7f ff ff ff 01 61", 11);

        assertThatThrownBy(() -> reader.restore(payload, database, KEY, Records.NO_EXPIRY))
                .hasMessage("Bad data format");
        assertThat(keyspace.peakBytes()).isLessThan(1024);
    }
}
