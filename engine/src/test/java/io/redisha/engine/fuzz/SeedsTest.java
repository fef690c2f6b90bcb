package io.redisha.engine.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SeedsTest {
    /** A seed that is refused would leave the search at the parser's door. */
    @ParameterizedTest
    @MethodSource("io.redisha.engine.fuzz.Targets#names")
    void eachTargetAcceptsItsSeeds(String name, @TempDir Path folder) throws IOException {
        try (Target target = Targets.open(name, folder)) {
            List<byte[]> seeds = target.seeds();
            assertThat(seeds).isNotEmpty();
            for (byte[] seed : seeds) {
                assertThat(target.accepts(seed))
                        .as(new String(seed, ISO_8859_1))
                        .isTrue();
            }
        }
    }
}
