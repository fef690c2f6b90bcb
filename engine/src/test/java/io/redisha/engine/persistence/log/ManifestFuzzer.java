package io.redisha.engine.persistence.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.fuzz.Inputs;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.persistence.DamagedFile;
import io.redisha.engine.simulation.MemoryDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Whatever Redis' manifest says, it names only files that could be in its own folder. */
public final class ManifestFuzzer implements Target {
    @Override
    public List<byte[]> seeds() {
        return Inputs.of("""
                # A comment
                file log.1.base.rdb seq 1 type b
                file log.1.incr.aof seq 1 type h
                file "a \\x6cog.2.incr.aof" seq 2 type i startoffset 0
                """);
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        MemoryDisk disk = new MemoryDisk();
        disk.replaceWith(Map.of("folder/log.manifest", input));
        try {
            assertThat(RedisManifest.files(disk, "folder", "log"))
                    .isNotEmpty()
                    .allMatch(name -> Path.of(name).normalize().getParent().equals(Path.of("folder")));
            return true;
        } catch (DamagedFile e) {
            assertThat(e).hasMessageStartingWith("folder/log.manifest");
            return false;
        }
    }
}
