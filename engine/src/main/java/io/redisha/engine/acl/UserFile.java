package io.redisha.engine.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.redisha.engine.acl.Users.Definition;
import io.redisha.engine.bytes.Slice;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The file that {@code aclfile} names: a {@code user} line for each user, with no quoting. */
public record UserFile(Path path) {
    private static final String BYTE_ORDER_MARK = "^\u00ef\u00bb\u00bf";

    /** @throws RuleException if the file cannot be read or has a mistake, and has then changed nothing */
    public void loadInto(Users users) {
        String[] lines;
        try {
            // One character for each byte, since a password may be any bytes.
            lines = Files.readString(path, ISO_8859_1)
                    .replaceFirst(BYTE_ORDER_MARK, "")
                    .lines()
                    .toArray(String[]::new);
        } catch (IOException e) {
            throw new RuleException("Error loading ACLs, opening file '" + path + "': " + e);
        }
        List<Definition> definitions = new ArrayList<>();
        for (int i = 0; i < lines.length; i++) {
            List<String> words = Rules.split(lines[i]);
            String origin = path + ", line " + (i + 1);
            if (words.isEmpty() || words.getFirst().startsWith("#")) {
                continue;
            }
            if (!words.getFirst().equalsIgnoreCase("user")) {
                throw new RuleException(origin + ": should start with user keyword followed by the username");
            }
            definitions.add(new Definition(
                    origin,
                    words.stream()
                            .skip(1)
                            .map(word -> Slice.of(word.getBytes(ISO_8859_1)))
                            .toList()));
        }
        users.replaceAll(definitions);
    }

    /** Replaces the file atomically, with one that only its owner can read. */
    public void save(Users users) throws IOException {
        Path target = Files.exists(path) ? path.toRealPath() : path;
        Path folder = target.resolveSibling(".");
        Path draft = Files.createTempFile(folder, "users", ".tmp");
        try {
            Files.write(
                    draft,
                    users.all().stream().map(user -> user.profile().describe()).toList(),
                    WRITE,
                    SYNC);
            Files.move(draft, target, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        }
    }
}
