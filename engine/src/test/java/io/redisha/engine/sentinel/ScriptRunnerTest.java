package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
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
    void aScriptThatWaitsForItsRetryIsListedAndGivesWayToNewerOnes() throws IOException {
        ScriptRunner runner = new ScriptRunner(folder);
        Duration hour = Duration.ofHours(1);
        runner.submit(shell("exit 1", "oldest"), hour, hour);
        await().atMost(Duration.ofSeconds(60))
                .until(() -> runner.pending().getFirst().millis() > 3_000_000);
        assertThat(runner.pending()).singleElement().matches(job -> !job.isRunning() && job.attempts() == 1);

        // These fill the queue by waiting for their turn behind the few that run.
        List<String> waiter = shell("until [ -e done ]; do sleep 0.2; done");
        IntStream.range(0, 256).forEach(_ -> runner.submit(waiter, hour, hour));
        try {
            assertThat(runner.pending())
                    .hasSize(256)
                    .allMatch(job -> job.command().equals(waiter));
        } finally {
            Files.createFile(folder.resolve("done"));
            await().atMost(Duration.ofSeconds(60)).until(() -> runner.pending().isEmpty());
        }
    }

    @Test
    void aScriptThatHangsIsKilledAndRetried() throws IOException {
        assertThat(run(Duration.ofSeconds(1), "[ $(wc -l < \"$0\") -gt 1 ] || exec sleep 600", "event"))
                .hasSize(2);
    }
}
