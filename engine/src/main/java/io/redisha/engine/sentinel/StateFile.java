package io.redisha.engine.sentinel;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A sentinel's configuration file, in which it replaces the {@code sentinel} lines and leaves the rest as it is. */
final class StateFile {
    private static final String HEADING = "# The sentinel rewrites the lines below.";
    private static final Pattern OURS =
            Pattern.compile("(?i)(\u00ef\u00bb\u00bf)?\\s*[\"']?sentinel[\"']?(\\s.*)?", Pattern.DOTALL);

    private final Path path;

    StateFile(Path path) {
        this.path = path.toAbsolutePath();
    }

    /** After a crash, the file is either the old one or the new one. */
    void write(List<String> sentinelLines) throws IOException {
        Path file = path.toRealPath();
        if (!Files.isWritable(file)) {
            throw new IOException(file + " is read-only");
        }
        // One char for each byte keeps the user's lines in whatever encoding they have.
        String kept = Files.readString(file, StandardCharsets.ISO_8859_1)
                .lines()
                .filter(line -> !line.equals(HEADING) && !OURS.matcher(line).matches())
                .map(line -> line + "\n")
                .collect(Collectors.joining());
        String ours = HEADING + "\n" + String.join("\n", sentinelLines) + "\n";

        Path draft = file.resolveSibling(file.getFileName() + ".rewrite");
        try {
            // Starting from a copy gives the passwords in it the same protection.
            Files.copy(file, draft, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
            Files.writeString(draft, kept, StandardCharsets.ISO_8859_1);
            Files.writeString(draft, ours, StandardOpenOption.APPEND);
            force(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        force(requireNonNull(file.getParent()));
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
