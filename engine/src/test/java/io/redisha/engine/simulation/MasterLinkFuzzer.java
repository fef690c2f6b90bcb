package io.redisha.engine.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.Unpooled;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.net.Link;
import io.redisha.engine.quorum.Status;
import io.redisha.engine.quorum.Term;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** The input is what a master sends, up to the end of its snapshot. The commands after that could ask for anything. */
public final class MasterLinkFuzzer implements Target {
    /** The answers to what a new replica sends ahead of its status. */
    static final String GREETING = "+OK\r\n".repeat(3);

    private static final String MARK = "2".repeat(40);

    @Override
    public List<byte[]> seeds() {
        Status master = new Status(2, new Term(1, 2), Status.Role.MASTER, true, 100, 1, 7, StartupFuzzer.MARKER);
        byte[] saved = LoneNode.emptySnapshot(Map.of(
                "repl-stream-db", "1",
                "redisha-generation", "1",
                "redisha-events", "KEA",
                "redisha-marker", StartupFuzzer.MARKER.toString()));
        // A checksum of zero stands for none.
        Arrays.fill(saved, saved.length - Long.BYTES, saved.length, (byte) 0);
        String snapshot = new String(saved, ISO_8859_1);
        String sync = "\r\n\n+FULLRESYNC " + "1".repeat(40) + " 7\r\n\n";
        CRC32C sum = new CRC32C();
        sum.update(saved);
        String checked = snapshot
                + new String(
                        ByteBuffer.allocate(Integer.BYTES)
                                .putInt((int) sum.getValue())
                                .array(),
                        ISO_8859_1);
        return Stream.of(
                        "+" + master + sync + "$CRC32C:" + MARK + "\r\n" + checked + MARK,
                        "+" + master + sync + "$EOF:" + MARK + "\r\n" + snapshot + MARK,
                        "-ERR Unrecognized" + sync + "$" + saved.length + "\r\n" + snapshot)
                .map(rest -> (GREETING + rest).getBytes(ISO_8859_1))
                .toList();
    }

    @Override
    public Collection<String> words() {
        return List.of("+CONTINUE", "18446744073709551615");
    }

    @Override
    public boolean accepts(byte[] input) {
        try (LoneNode node = new LoneNode(new MemoryDisk(), "--replicaof master 1")) {
            Link.Listener link = node.dialled;
            link.onOpen();
            for (int i = 0; i < input.length && !node.replication().isLinkUp(); i++) {
                link.onData(Unpooled.wrappedBuffer(input, i, 1));
            }
            node.settle();
            return node.replication().isLinkUp();
        }
    }
}
