package io.redisha.engine.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Words;
import io.redisha.engine.fuzz.Inputs;
import io.redisha.engine.fuzz.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** A file that loads gives the same settings after they have been written to a new one. */
public final class ConfigFuzzer implements Target {
    private static final int LINES_IN_SEED = 40;

    private final Path given;
    private final Path written;

    public ConfigFuzzer(Path folder) {
        given = folder.resolve("given.conf");
        written = folder.resolve("written.conf");
    }

    /** Whether a directive could name a file outside the working folder, which the search must not have read. */
    public static boolean mayLeaveFolder(byte[] input) {
        String text = new String(input, ISO_8859_1).toLowerCase(Locale.ROOT);
        return text.contains("/") || text.contains("\\x2f");
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(Inputs.of("""
                \ufeff# A comment\r
                MAXMEMORY 1gb\r
                save 60 1
                save ''
                replicaof host 6379
                group-members a:1 [::1]:2
                maxmemory-clients 5%
                notify-keyspace-events KEA
                requirepass "two \\x77ords"
                aclfile users.acl
                include *.none
                """));
        new Settings()
                .all().entrySet().stream()
                        .filter(entry -> !List.of("dir", "replicaof", "slaveof", LiveFile.DIRECTIVE)
                                .contains(entry.getKey()))
                        .map(entry -> entry.getKey() + " "
                                + Words.quote(entry.getValue().print()))
                        .gather(Gatherers.windowFixed(LINES_IN_SEED))
                        .forEach(lines -> seeds.add(String.join("\n", lines).getBytes(UTF_8)));
        return seeds;
    }

    @Override
    public Collection<String> words() {
        return Stream.concat(Stream.of("include", "user", "requirepass-file", "\\\\x00"), names())
                .toList();
    }

    private static Stream<String> names() {
        return new Settings().all().keySet().stream();
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Files.deleteIfExists(written);
        if (mayLeaveFolder(input)) {
            return false;
        }
        Configuration configuration;
        try {
            configuration = load(Files.write(given, input));
        } catch (ConfigException e) {
            return false;
        }
        new PendingRewrite(written, configuration, List.of()).write();
        assertThat(values(load(written))).isEqualTo(values(configuration));
        return true;
    }

    private static Configuration load(Path file) {
        return Configuration.parse(List.of(file.toString()));
    }

    private static List<String> values(Configuration configuration) {
        return configuration.settings().all().values().stream()
                .map(setting -> setting.name() + " " + setting.print())
                .toList();
    }
}
