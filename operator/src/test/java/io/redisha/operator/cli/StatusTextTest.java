package io.redisha.operator.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.operator.api.Crd;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.api.RedisHAStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusTextTest {
    private final RedisHA resource = Crd.resource("{}");

    @Test
    void aResourceWithNoStatusPointsAtTheOperator() {
        assertThat(StatusText.of(resource)).contains("Is the operator running?");
    }

    @Test
    void membersAndConditionsLineUp() {
        resource.setStatus(new RedisHAStatus(
                1,
                "MembersUnhealthy",
                "cache-0",
                2,
                "",
                0,
                3,
                List.of(
                        new RedisHAStatus.Member("cache-0", "master", "Serving", 1024L, null),
                        new RedisHAStatus.Member("cache-1", "unknown", "Down", null, 12L)),
                new RedisHAStatus.Backlog("60Mi", "1Mi", 60L, 0, 0),
                null,
                null,
                null,
                "2030-01-01T00:00:00Z",
                List.of(new RedisHAStatus.Condition(
                        "Degraded", "True", "MembersUnhealthy", "cache-1 is missing", 1, ""))));

        assertThat(StatusText.of(resource)).isEqualTo("""
                Name:        shop/cache
                Status:      MembersUnhealthy
                Master:      cache-0
                Sentinels:   3 of 3
                Backlog:     60Mi, covers 60 s at 1Mi a second
                Sampled:     2030-01-01T00:00:00Z

                POD       ROLE      STATE     OFFSET   LAG (S)
                cache-0   master    Serving   1024     -
                cache-1   unknown   Down      -        12

                CONDITION   STATUS   MESSAGE
                Degraded    True     cache-1 is missing
                """);
    }
}
