package io.redisha.e2e.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.redisha.e2e.cluster.Folders;
import io.redisha.e2e.interop.Program;
import io.redisha.e2e.interop.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the checks in Lua 5.1, as Argo CD does. Redis is the interpreter at hand. */
class ArgoHealthTest {
    @AutoClose
    private static final ServerProcess LUA = Program.REDIS_72.start("--save", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Ready=True Reconciling=False Stalled=False Degraded=False   | Healthy: Ready
            Ready=True BacklogSufficient=False                          | Healthy: Ready
            Ready=False Reconciling=True Degraded=True                  | Progressing: Reconciling
            Ready=True Reconciling=True Stalled=True                    | Degraded: Stalled
            Ready=True Reconciling=False Degraded=True                  | Degraded: Degraded
            Ready=False Reconciling=False                               | Degraded: Ready
            Ready=True PossibleDataLoss=True                            | Degraded: PossibleDataLoss
            Ready=True Reconciling=False=Paused                         | Suspended: Reconciling
            Ready=Unknown                                               | Progressing: Waiting for the operator
            """)
    void conditionsDecide(String conditions, String expected) throws IOException {
        assertThat(check("redisha", group(2, conditions))).isEqualTo(expected);
    }

    @Test
    void aStatusOfAnEarlierSpecOrNoneCountsForNothing() throws IOException {
        assertThat(List.of(
                        check("redisha", group(1, "Ready=True")),
                        check("redisha", Map.of("status", Map.of("observedGeneration", -1))),
                        check("redisha", Map.of()),
                        check("redishabackup", Map.of())))
                .containsOnly("Progressing: Waiting for the operator");
    }

    @ParameterizedTest
    @CsvSource({"Pending, Progressing", "Running, Progressing", "Completed, Healthy", "Failed, Degraded"})
    void aBackupsPhaseDecides(String phase, String health) throws IOException {
        assertThat(check("redishabackup", Map.of("status", Map.of("phase", phase, "message", "why"))))
                .isEqualTo(health + ": why");
    }

    /** Each condition is TYPE=STATUS[=REASON], and has its type as its message. */
    private static Map<String, ?> group(int observedGeneration, String conditions) {
        var list = Stream.of(conditions.split(" "))
                .map(condition -> (condition + "=Other").split("=", -1))
                .map(parts -> Map.of("type", parts[0], "status", parts[1], "reason", parts[2], "message", parts[0]))
                .toList();
        return Map.of(
                "metadata", Map.of("generation", 2),
                "status", Map.of("observedGeneration", observedGeneration, "conditions", list));
    }

    private static Object check(String kind, Map<String, ?> resource) throws IOException {
        String check = Files.readString(Folders.CHECKOUT.resolve("deploy/argocd/" + kind + ".lua"));
        // Argo CD gives a check the resource as obj, and does not open these libraries.
        String script = """
            local obj, string, math = cjson.decode(ARGV[1])
            local health = (function() %s end)()
            return health.status .. ': ' .. health.message""".formatted(check);
        return LUA.ask(jedis -> jedis.eval(script, 0, new Gson().toJson(resource)));
    }
}
