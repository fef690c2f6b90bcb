package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptRunnerTest {
    @TempDir
    Path folder;

    private static List<String> shell(String... arguments) {
        return Stream.concat(Stream.of("/bin/sh", "-c"), Stream.of(arguments)).toList();
    }

    /** Runs a shell script that first logs its argument, and returns the log once all attempts are over. */
    private List<String> run(Duration timeLimit, String body, String argument) throws IOException {
        Path log = folder.resolve("log");
        ScriptRunner runner = new ScriptRunner(folder);
        runner.submit(shell("echo \"$1\" >> \"$0\"; " + body, "log", argument), timeLimit, Duration.ofMillis(1));
        await().atMost(Duration.ofSeconds(60)).until(() -> runner.pending().isEmpty());
        return Files.readAllLines(log);
    }

    @Test
    void statusOneIsRetriedUntilTheTenthAttempt() throws IOException {
        assertThat(run(Duration.ofMinutes(1), "exit 1", "event")).hasSize(10);
    }

    @Test
    void anyOtherStatusIsFinalAndArgumentsStayText() throws IOException {
        assertThat(run(Duration.ofMinutes(1), "exit 2", "$(date); *")).containsExactly("$(date); *");
    }

    @Test
    void aScriptThatHangsIsKilledAndRetried() throws IOException {
        assertThat(run(Duration.ofSeconds(1), "[ $(wc -l < \"$0\") -gt 1 ] || exec sleep 600", "event"))
                .hasSize(2);
    }
}
