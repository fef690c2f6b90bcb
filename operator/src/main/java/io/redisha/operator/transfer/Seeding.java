package io.redisha.operator.transfer;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.redisha.operator.api.Units;
import io.redisha.operator.resources.Errand;
import io.redisha.operator.resources.Errand.Result;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Puts a snapshot on an empty volume as the engine's seed, which the engine loads only if it has no other data. */
record Seeding(Errand.Restore errand, Path volume, Path bucketSecret) {
    /** In an object's metadata: the memory that its data took, in bytes. */
    static final String USED_MEMORY = "redisha-used-memory";

    private static final String DATA_FILE = "dump\\.rdb|appendonlydir|appendonly\\.aof(\\.\\d+\\.snapshot)?";
    /** Holds the owner's UID, by which a pod that starts again tells this restore's data from older data. */
    private static final String RECEIPT = "restored-for";

    Result run() throws IOException {
        Path seed = volume.resolve(Errand.SEED);
        Path receipt = volume.resolve(RECEIPT);
        boolean ours = Files.exists(receipt) && Files.readString(receipt).equals(errand.owner());
        boolean holdsData = holdsData();
        if (ours && (holdsData || Files.exists(seed))) {
            return new Result(Result.DONE, "The volume has the snapshot already");
        }
        Files.deleteIfExists(seed);
        if (holdsData) {
            return new Result(Result.VOLUME_HELD_DATA, "The volume holds data, which a restore never replaces");
        }
        if (errand.ended() != null) {
            return new Result(Result.NOT_NEEDED, "The restore has ended, so this pod gets its data from the master");
        }
        Path partial = volume.resolve(Errand.SEED + ".partial");
        long bytes = download(partial);
        Files.writeString(receipt, errand.owner(), CREATE, TRUNCATE_EXISTING, SYNC);
        Files.move(partial, seed);
        try (FileChannel folder = FileChannel.open(volume)) {
            folder.force(true);
        }
        return new Result(Result.DONE, "Downloaded " + errand.snapshot().url(), null, bytes);
    }

    private boolean holdsData() throws IOException {
        try (Stream<Path> files = Files.list(volume)) {
            return files.anyMatch(file -> String.valueOf(file.getFileName()).matches(DATA_FILE));
        }
    }

    /** Each write is synced, as unwritten pages would count against the container's memory. */
    private long download(Path file) throws IOException {
        try (var bucket = new Bucket(errand.snapshot().s3(), bucketSecret);
                var out = Files.newOutputStream(file, CREATE, TRUNCATE_EXISTING, SYNC)) {
            return bucket.download(errand.snapshot().key(), this::requireRoom, out);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }

    /** The pod would be killed for memory in the middle of the load. One that is full can be a little over its limit. */
    private void requireRoom(Map<String, String> metadata) {
        long needed = metadata.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(USED_MEMORY))
                .mapToLong(entry -> Long.parseLong(entry.getValue()))
                .sum();
        if (needed > errand.maxMemoryBytes() + errand.maxMemoryBytes() / 16) {
            throw new Hopeless(
                    "DataTooLarge",
                    "The snapshot's data took %s of memory. Raise spec.maxMemory, which is %s"
                            .formatted(
                                    Units.format(Units.roundUp(needed, Units.MI)),
                                    Units.format(errand.maxMemoryBytes())));
        }
    }
}
