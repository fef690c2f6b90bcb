package io.redisha.operator.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import redis.clients.jedis.exceptions.JedisDataException;

class WireTest {
    @Test
    void aNodeThatIsBusyHasNotRefusedASetting() {
        assertThat(Wire.objection(failingWith("ERR Unknown option"))).contains("ERR Unknown option");
        assertThatThrownBy(() -> Wire.objection(failingWith("BUSY A script is running")))
                .hasMessageStartingWith("BUSY");
    }

    private static Runnable failingWith(String error) {
        return () -> {
            throw new JedisDataException(error);
        };
    }
}
