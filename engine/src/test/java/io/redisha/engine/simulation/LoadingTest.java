package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.quorum.Term;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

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

    @Test
    void turningOffTheLogThatItWaitsForEndsItsStart() {
        try (Rig rig = new Rig()) {
            Program program = startAndStall(rig, node -> node.replication.log().isOn());
            assertThat(program.replication.hasStarted()).isFalse();

            assertThat(rig.ask("CONFIG SET appendonly no")).isEqualTo("OK");

            assertThat(program.replication.hasStarted()).isTrue();
        }
    }

    private static Program startAndStall(Rig rig, Predicate<Program> when) {
        rig.cluster.start(rig.host);
        Program program = rig.host.program();
        rig.await("the moment to stall the disk", () -> when.test(program));
        rig.host.disk.stalledUntilMicros = rig.clock.nowMicros() + 4 * SECOND;
        return program;
    }
}
