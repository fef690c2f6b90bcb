package io.redisha.e2e.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class MisroutedWriteTest {
    @Test
    void aMemberThatIsNotMasterDisconnectsAWriterSoThatItLooksAgain() {
        try (ServerProcess member = Program.REDISHA.prepare()) {
            String self = ServerProcess.HOST + ":" + member.port();
            member.config("group-members " + self + "\nreplicaof " + self.replace(':', ' '))
                    .start();
            try (Jedis client = member.jedis()) {
                assertThat(client.info("replication")).contains("role:slave");

                assertThatThrownBy(() -> client.set("key", "value")).hasMessageStartingWith("READONLY");
                assertThatThrownBy(() -> client.info()).isInstanceOf(JedisConnectionException.class);
            }
        }
    }
}
