package io.redisha.e2e.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.e2e.cluster.Pod;
import io.redisha.e2e.group.Group;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnCluster
class StartUpTest {
    /** The JVM goes on without a cache that does not fit, and only says so in the log. */
    @Test
    void theImageRunsOnItsAheadOfTimeCache(Group group) {
        for (Pod pod : List.of(group.master(), group.sentinelPods().getFirst())) {
            assertThat(group.namespace().kubectl("logs", pod.name()).run())
                    .isNotEmpty()
                    .doesNotContain("[aot", "[cds", "[warning]", "[error]", "VM warning", "WARNING:");
        }
    }

    /** Lua is native code, which needs libraries that the JVM does not and a place to be unpacked. */
    @Test
    void theImageRunsScripts(Group group) {
        assertThat(group.call(group.master().ip(), "EVAL", "return cjson.encode({1, 2})", "0"))
                .isEqualTo("[1,2]");
    }
}
