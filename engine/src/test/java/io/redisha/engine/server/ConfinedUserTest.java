package io.redisha.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfinedUserTest extends WithNodes {
    private static final String APP = "user app on >pw confined ~* &* +@all (~* &* +@all)";

    @Test
    void itCannotChangeTheGroupItsSettingsOrItsUsers() throws IOException {
        Wire app = logIn(start(APP, "enable-debug-command yes"));

        for (String command : List.of(
                "REPLICAOF NO ONE",
                "FAILOVER",
                "QUORUM FORCE",
                "QUORUM TAKEOVER 0 0",
                "REPLCONF ACK 1",
                "PSYNC ? -1",
                "SHUTDOWN",
                "DEBUG SLEEP 0",
                "CLIENT KILL TYPE replica",
                "CLIENT PAUSE 1",
                "ACL SETUSER app reset",
                "ACL LIST",
                "CONFIG SET acknowledge async",
                "CONFIG SET notify-keyspace-events KA acknowledge async",
                "PUBLISH __sentinel__:hello x",
                "PUBLISH __redisha__:role x")) {
            assertThat(app.ask(command)).as(command).startsWith("-NOPERM");
        }
        assertThat(app.ask("EVAL \"return redis.call('PUBLISH', '__sentinel__:hello', 'x')\" 0"))
                .startsWith("-ERR ACL failure in script");
    }

    @Test
    void itRunsWhatApplicationsNeedAndSeesNoPassword() throws IOException {
        TestNode node = start(APP, "masterauth hunter2", "source-pass hunter2");
        Wire app = logIn(node);

        assertThat(app.askAll(
                        "CONFIG SET Notify-Keyspace-Events Egx",
                        "CLIENT LIST",
                        "INFO",
                        "ROLE",
                        "PUBLISH news x",
                        "EVAL \"return redis.call('SET', 'k', 'v')\" 0",
                        "WAIT 0 0",
                        "FLUSHALL"))
                .noneMatch(reply -> reply.startsWith("-"));
        assertThat(app.ask("CONFIG GET * MasterAuth primaryauth"))
                .contains("maxmemory-policy")
                .doesNotContain("hunter2");
        assertThat(node.ask("CONFIG GET masterauth")).contains("hunter2");
        assertThat(node.ask("ACL LIST")).contains("user app on confined ");
    }

    private static Wire logIn(TestNode node) throws IOException {
        Wire wire = node.connect();
        assertThat(wire.ask("AUTH app pw")).isEqualTo(OK);
        return wire;
    }
}
