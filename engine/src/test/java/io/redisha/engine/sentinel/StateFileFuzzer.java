package io.redisha.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.config.ConfigException;
import io.redisha.engine.config.ConfigFile;
import io.redisha.engine.config.ConfigFuzzer;
import io.redisha.engine.fuzz.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** A sentinel's file that loads gives the same state after the sentinel has rewritten it. */
public final class StateFileFuzzer implements Target {
    private final Path file;

    public StateFileFuzzer(Path folder) {
        file = folder.resolve("sentinel.conf");
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        Files.writeString(file, """
                # A comment
                port 26379
                SENTINEL down-after-milliseconds m 1000
                sentinel monitor m master 6379 2
                sentinel auth-pass m "two words"
                sentinel rename-command m CONFIG other
                sentinel members m master:6379 [::1]:6379
                sentinel known-replica m replica 6379
                sentinel known-sentinel m peer 26379 %s
                sentinel announce-hostnames yes
                """.formatted("2".repeat(40)));
        new StateFile(file).write(state());
        return List.of(Files.readAllBytes(file));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        if (ConfigFuzzer.mayLeaveFolder(input)) {
            return false;
        }
        Files.write(file, input);
        List<List<String>> state;
        try {
            state = state();
        } catch (ConfigException e) {
            return false;
        }
        new StateFile(file).write(state);
        assertThat(state()).hasSameElementsAs(state);
        return true;
    }

    private List<List<String>> state() {
        SentinelConfig config = new SentinelConfig(
                ConfigFile.read(file).stream()
                        .filter(directive -> directive.name().equals("sentinel"))
                        .toList(),
                file.getParent());
        return config.lines(config.identity(1, "", new Random(1)).id(), config.currentEpoch(), config.groups());
    }
}
