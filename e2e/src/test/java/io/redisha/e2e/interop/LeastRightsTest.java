package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class LeastRightsTest {
    @AutoClose
    private final SentinelGroup group = new SentinelGroup();

    @Test
    void theUsersOfTheManualCanElectHandOverAndFailOver() throws IOException {
        List<String> users =
                Files.readAllLines(Path.of(System.getProperty("redisha.root"), "docs/engine/access.md")).stream()
                        .filter(line -> line.matches("user (node|sentinel|peer) .*"))
                        .toList();
        group.sentinelSettings = users.get(2) + """

                sentinel auth-user mymaster sentinel
                sentinel auth-pass mymaster secret
                sentinel sentinel-user peer
                sentinel sentinel-pass secret
                """;
        group.startMembers(
                3, "min-replicas-to-write 1", users.get(0), users.get(1), "masteruser node", "masterauth secret");
        group.write("kept");
        ServerProcess first = group.awaitMaster();
        assertThat(first.<String>ask(Jedis::clientList)).contains("user=node", "user=sentinel");
        assertThat(group.sentinels.getFirst().<String>ask(Jedis::clientList)).contains("user=peer");

        group.switchOverFrom(first);
        ServerProcess second = group.awaitMasterOtherThan(first);
        assertNothingWasRefused(List.of(second));
        second.kill();
        group.awaitMasterOtherThan(second);
        group.awaitEverywhere("kept");
        assertNothingWasRefused(group.nodes);
        assertNothingWasRefused(group.sentinels);
    }

    private void assertNothingWasRefused(List<ServerProcess> servers) {
        group.eventually(() -> assertThat(servers)
                .filteredOn(ServerProcess::isAlive)
                .flatMap(server -> server.<List<?>>ask(Jedis::aclLog))
                .isEmpty());
    }
}
