package io.redisha.engine.persistence.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Keyspace;
import io.redisha.engine.store.Records;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The input is a payload of {@code RESTORE} or {@code FUNCTION RESTORE}, up to its checksum. */
public final class PayloadFuzzer implements Target {
    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = Usability.seeds(PayloadFuzzer::dump);
        Stream.of(Sample.values()).map(Sample::unsealedPayload).forEach(seeds::add);
        byte[] libraries = PayloadOfLibraries.write(List.of(new byte[] {'a'}));
        seeds.add(Arrays.copyOf(libraries, libraries.length - Long.BYTES));
        return seeds;
    }

    private static byte[] dump(Keyspace keyspace) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RespWriter out = new RespWriter(bytes::write);
        new PayloadWriter(keyspace).writeBulk(keyspace.database(0).find(Usability.KEY), out);
        out.drain();
        String bulk = bytes.toString(ISO_8859_1);
        return bulk.substring(bulk.indexOf('\n') + 1, bulk.length() - Long.BYTES - 2)
                .getBytes(ISO_8859_1);
    }

    @Override
    public boolean accepts(byte[] input) {
        Slice payload = Slice.of(ByteBuffer.allocate(input.length + Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(input)
                .putLong(Crc64.update(0, input, 0, input.length))
                .array());
        boolean restored = Contents.withKeyspace(keyspace -> {
            boolean stored = restores(payload, keyspace);
            Usability.checkProportion(keyspace, input, 0);
            assertThat(keyspace.isEmpty()).isEqualTo(!stored);
            return stored;
        });
        if (restored) {
            Usability.check(keyspace -> restores(payload, keyspace));
        }
        return restored || holdsLibraries(payload);
    }

    private static boolean restores(Slice payload, Keyspace keyspace) {
        try {
            new PayloadReader(keyspace).restore(payload, keyspace.database(0), Usability.KEY, Records.NO_EXPIRY);
            return true;
        } catch (PayloadException e) {
            return false;
        }
    }

    private static boolean holdsLibraries(Slice payload) {
        try {
            return !PayloadOfLibraries.read(payload).isEmpty();
        } catch (PayloadException e) {
            return false;
        }
    }
}
