package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OddMessagesTest {
    private static final String ID = "2".repeat(40);

    @ParameterizedTest
    @ValueSource(strings = {"peer,0,%s,1,m,a,1,1", "peer,2,%s,1,m,a,0,1"})
    void aHelloThatNamesPortZeroIsIgnored(String hello) {
        assertThat(Hello.parse(hello.formatted(ID))).isEmpty();
    }

    @Test
    void aSentinelThatHasCountedOnFromTheLargestEpochOfAHelloCanStillStart() {
        long epoch = Vote.MAX_EPOCH + 1;

        assertThat(FakeSentinel.parse("current-epoch " + epoch).currentEpoch()).isEqualTo(epoch);
    }

    @Test
    void aNodesTermIsNeverTakenAsAnEpochThatPeersWouldRefuse() {
        assertThat(NodeInfo.parse("quorum_term:" + Long.MAX_VALUE).term()).isEqualTo(Vote.MAX_EPOCH);
    }
}
