package io.redisha.engine.quorum;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MarkerTest {
    @Test
    void twoVotersAtOneAddressAreRefused() {
        assertThatThrownBy(() -> Marker.parse("redisha-marker/1 9 1.2 0 1,1@a:1,2@a:1"))
                .hasMessage("a voter is listed twice");
    }
}
