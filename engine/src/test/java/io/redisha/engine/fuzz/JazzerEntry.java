package io.redisha.engine.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What Jazzer calls, in a process whose working folder is the target's to write in. */
public final class JazzerEntry {
    private static Target target;

    private JazzerEntry() {}

    /** @param arguments the target's name */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        target = Targets.open(arguments[0], Path.of("").toAbsolutePath());
        List<byte[]> seeds = target.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(Path.of("..", Fuzz.CORPUS, "seed-" + i), seeds.get(i));
        }
        Files.write(
                Path.of("..", Fuzz.DICTIONARY),
                Stream.concat(Stream.of("-1", "2147483647", "9223372036854775807"), target.words().stream())
                        .map(word -> '"' + word + '"')
                        .toList());
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        target.accepts(input);
    }
}
