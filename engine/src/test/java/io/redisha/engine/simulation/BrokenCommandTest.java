package io.redisha.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.server.Peephole;
import org.junit.jupiter.api.Test;

class BrokenCommandTest {
    @Test
    void aReplicaWhoseCommandBreaksOffAfterItsWriteSyncsFully() {
        try (Rig rig = new Rig(new World(1, Trace.Detail.EVENTS), Rig.group(Setup.Log.ALWAYS)).found()) {
            Peephole.afterFlushAll(rig.cluster.members.getLast().program().server, () -> {
                throw new OutOfMemoryError();
            });
            rig.ask("CONFIG RESETSTAT");
            assertThat(rig.ask("FLUSHALL")).isEqualTo("OK");
            rig.await("a full sync", () -> rig.ask("INFO stats").contains("sync_full:1"));
            rig.await("the group is healthy", rig.cluster::isHealthy);
            assertThat(rig.ask("INFO stats")).contains("sync_partial_ok:0");
        }
    }
}
