package io.redisha.engine.persistence.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.engine.persistence.DamagedFile;
import io.redisha.engine.simulation.MemoryDisk;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedFilesTest {
    private final MemoryDisk disk = new MemoryDisk();

    @ParameterizedTest
    @ValueSource(strings = {"\"unclosed", "\"\\xff\"", "\"a\\x00\"", "..", "../other"})
    void aManifestsLineThatNamesNoFileInItsFolderIsDamage(String name) {
        String line = "file " + name + " seq 1 type b";

        assertManifestRefused(line, "folder/log.manifest: cannot read the line '" + line + "'");
    }

    @Test
    void aManifestThatIsTooLongIsNotReadInPart() {
        assertManifestRefused(
                "file first type b\n" + "\n".repeat(1 << 20) + "file last type i",
                "folder/log.manifest is not shorter than 1048576 bytes");
    }

    private void assertManifestRefused(String text, String message) {
        disk.replaceWith(Map.of("folder/log.manifest", text.getBytes(UTF_8)));

        assertThatThrownBy(() -> RedisManifest.files(disk, "folder", "log"))
                .isInstanceOf(DamagedFile.class)
                .hasMessage(message);
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 1000})
    void aFrameThatVouchesForBytesThatAreNotBeforeItIsDamage(long syncedBytes) throws IOException {
        int at = Frame.FIRST_LINE.length();
        byte[] segment = (Frame.FIRST_LINE + " ".repeat(Frame.HEADER_BYTES) + "begins 0").getBytes(UTF_8);
        Frame.seal(segment, at, Frame.START, "begins 0".length(), at, syncedBytes);
        disk.replaceWith(Map.of("log.1.log", segment));

        try (SegmentReader reader = new SegmentReader(new LogFiles(disk, "log"), 1)) {
            assertThatThrownBy(reader::next).isInstanceOf(DamagedFile.class).hasMessageContaining("were on disk");
        }
    }
}
