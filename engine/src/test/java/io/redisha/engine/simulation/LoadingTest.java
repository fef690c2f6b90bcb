package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.net.Link;
import io.redisha.engine.quorum.Term;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node that has begun to listen, and is still busy with its own files. */
class LoadingTest {
    private static final Setup UNLISTED_GROUP = new Setup(3, 1, false, false, 1 << 20, 10, false, Setup.Log.ALWAYS);

    @Test
    void itStandsInNoElection() {
        try (Rig rig = new Rig(new World(1, Trace.Detail.EVENTS), UNLISTED_GROUP)) {
            rig.cluster.members.forEach(rig::start);
            rig.await("the group is healthy", rig.cluster::isHealthy);
            // The snapshot then names the voters, before the log is read.
            rig.ask("BGREWRITEAOF");
            rig.awaitInfo(rig.host, "aof_rewrite_in_progress:0");
            rig.cluster.kill(rig.host.program());

            Program program = startAndStall(rig, node -> node.member().marker().hasVoters());
            Term promise = program.member().promise();
            rig.clock.run(3 * SECOND);

            assertThat(program.replication.hasStarted()).isFalse();
            assertThat(program.member().promise()).isEqualTo(promise);
            rig.await("the group is healthy again", rig.cluster::isHealthy);
        }
    }

    @Test
    void aSettingThatItIsGivenTakesEffect() {
        try (Rig rig = new Rig()) {
            Program program = startAndStall(rig, _ -> true);

            assertThat(rig.ask("CONFIG SET min-replicas-to-write 2")).isEqualTo("OK");
            assertThat(program.replication.hasStarted()).isFalse();
            rig.await("it has started", program.replication::hasStarted);

            assertThat(program.member().policy().w()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONFIG SET appendonly no", "CONFIG SET notify-keyspace-events KEA"})
    void aSettingThatTheLoadDecidesIsRefusedUntilItEnds(String command) {
        try (Rig rig = new Rig()) {
            Program program = startAndStall(rig, _ -> true);

            assertThat(rig.ask(command)).startsWith("-LOADING");
            rig.await("it has started", program.replication::hasStarted);
            assertThat(rig.ask(command)).isEqualTo("OK");
        }
    }

    @Test
    void subscribersHearWhatIsPublishedMeanwhileAndNothingFromTheLog() {
        try (Rig rig = new Rig().start()) {
            rig.ask("PUBLISH news old");
            rig.ask("SET synced yes");
            rig.cluster.kill(rig.host.program());
            Program program = startAndStall(rig, _ -> true);
            List<String> heard = subscribe(rig, "news");
            rig.clock.run(SECOND);

            rig.ask("PUBLISH news live");
            assertThat(program.replication.hasStarted()).isFalse();
            rig.await("it has started", program.replication::hasStarted);
            rig.clock.run(SECOND);

            assertThat(heard).containsExactly("live");
        }
    }

    private static List<String> subscribe(Rig rig, String channel) {
        List<String> heard = new ArrayList<>();
        class Subscriber implements RespClient.Listener {
            final RespClient client = new RespClient(rig.cluster.clients, rig.host.address, this);

            @Override
            public void onOpen() {
                client.send(List.of("SUBSCRIBE", channel), _ -> {});
            }

            @Override
            public void onMessage(Reply message) {
                heard.add(Session.text(((Reply.Array) message).elements().getLast()));
            }

            @Override
            public void onClosed(Link.Failure failure) {}
        }
        rig.cluster.clients.run(Subscriber::new);
        return heard;
    }

    private static Program startAndStall(Rig rig, Predicate<Program> when) {
        rig.cluster.start(rig.host);
        Program program = rig.host.program();
        rig.await("the moment to stall the disk", () -> when.test(program));
        rig.host.disk.stalledUntilMicros = rig.clock.nowMicros() + 4 * SECOND;
        return program;
    }
}
