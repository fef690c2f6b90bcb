package io.redisha.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.quorum.Fields;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.replication.ReplicationStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each folder under {@code formats} was left by the master of a simulated group, in one version of our formats. They
 * never change: a new version adds a folder.
 */
class StoredFormatsTest {
    @ParameterizedTest
    @CsvSource({
        "log-1, ALWAYS, 5eab329afe6e0226, 8c6882972a57643bfc3efafbf3f0ecef056bce0e, 426",
        "snapshot-1, NONE, 7459efe0ce87c5d3, 318cc6ec7333a4535086e48e08e974de83489b76, 463"
    })
    void aNodeResumesFromWhatAnEarlierVersionLeft(String folder, Setup.Log log, String id, String history, long offset)
            throws IOException, URISyntaxException {
        try (Rig rig = startFrom(folder, log, 0)) {
            Member member = rig.host.program().member();
            ReplicationStream stream = rig.host.program().replication.stream();

            assertThat(Fields.id(member.id())).isEqualTo(id);
            assertThat(member.isVoter()).isTrue();
            assertThat(member.marker().term().number()).isEqualTo(1);
            assertThat(member.promise().number()).isEqualTo(1);
            assertThat(stream.history().id()).isEqualTo(history);
            assertThat(stream.history().generation()).isEqualTo(1);
            assertThat(stream.offset()).isEqualTo(offset);
            assertThat(rig.ask("CONFIG GET notify-keyspace-events")).isEqualTo("[notify-keyspace-events, xE]");

            assertThat(rig.found().ask("MGET early late")).isEqualTo("[1, 2]");
            assertThat(rig.ask("LRANGE list 0 -1")).isEqualTo("[a, b, c]");
            assertThat(rig.ask("PEXPIRETIME late")).isEqualTo("4102444800000");
        }
    }

    @Test
    void aCopyOfALogAtAnotherAddressIsNotTheSameVoter() throws IOException, URISyntaxException {
        try (Rig rig = startFrom("log-1", Setup.Log.ALWAYS, 1)) {
            Member member = rig.cluster.members.get(1).program().member();

            assertThat(member.marker().hasVoters()).isTrue();
            assertThat(member.isVoter()).isFalse();
        }
    }

    private static Rig startFrom(String folder, Setup.Log log, int hostIndex) throws IOException, URISyntaxException {
        Map<String, byte[]> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(Path.of(
                StoredFormatsTest.class.getResource("/formats/" + folder).toURI()))) {
            for (Path file : files.toList()) {
                contents.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }
        // Not the seed that made them, which would draw the same IDs again.
        Rig rig = new Rig(new World(2, Trace.Detail.NONE), Rig.group(log));
        Host host = rig.cluster.members.get(hostIndex);
        host.disk.replaceWith(contents);
        rig.start(host);
        return rig;
    }
}
