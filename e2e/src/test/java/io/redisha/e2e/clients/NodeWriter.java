package io.redisha.e2e.clients;

import static io.redisha.e2e.interop.SentinelGroup.NAME;
import static io.redisha.e2e.interop.SentinelGroup.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import redis.clients.jedis.HostAndPort;

/** A Node.js library, in a process that runs {@code writer.mjs}. */
final class NodeWriter extends Writer {
    private final Process process;
    private final Thread reader;

    NodeWriter(String library, Duration pause, List<HostAndPort> sentinels) throws IOException {
        super(library);
        Path node = Path.of(System.getProperty("redisha.tools"), "nodejs/bin/node");
        Path script = Path.of(System.getProperty("redisha.root"), "e2e/src/test/node/writer.mjs");
        List<String> command = Stream.concat(
                        Stream.of(node, script, library, LANES, pause.toMillis(), NAME, PASSWORD), sentinels.stream())
                .map(String::valueOf)
                .toList();
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        reader = Thread.ofPlatform()
                .daemon()
                .start(() -> process.inputReader(StandardCharsets.UTF_8).lines().forEach(this::note));
    }

    private void note(String line) {
        String[] memberAndOutcome = line.split(" ", 2);
        switch (memberAndOutcome[1]) {
            case "1" -> acknowledge(memberAndOutcome[0], true);
            case "0" -> acknowledge(memberAndOutcome[0], false);
            default -> errors.add(memberAndOutcome[1]);
        }
    }

    @Override
    void finish() throws InterruptedException {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        assertThat(reader.join(PATIENCE))
                .as("%s has ended its last write", library)
                .isTrue();
        assertThat(process.waitFor()).as("exit status of %s", library).isZero();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
