package io.redisha.engine.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.redisha.engine.bytes.Digests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** One reading of the file that {@code include-live} names. Its methods throw {@link ConfigException}. */
public final class LiveFile {
    static final String DIRECTIVE = "include-live";

    private final Path path;
    private final String content;

    public LiveFile(Path path) {
        this.path = path;
        content = ConfigFile.content(path);
    }

    public boolean hasSameContent(LiveFile other) {
        return content.equals(other.content);
    }

    /** As {@code sha256sum} prints it. */
    public String digest() {
        return HexFormat.of().formatHex(Digests.sha256().digest(content.getBytes(ISO_8859_1)));
    }

    public List<Directive> users() {
        return directives().stream()
                .filter(directive -> directive.name().equals("user"))
                .toList();
    }

    /** For {@link Settings#change}. What cannot change while the server runs is left for its next start. */
    public List<Runnable> changes(Settings settings) {
        List<Runnable> changes = new ArrayList<>();
        for (Directive directive : directives()) {
            Setting<?> setting = settings.find(directive.name());
            if (setting != null && setting.isMutable() && !settings.isProtected(setting)) {
                changes.add(prepare(setting, directive));
            } else if (settings.findIncludingFiles(directive.name()) == null
                    && !List.of("user", "sentinel").contains(directive.name())) {
                throw directive.refuseAsUnknown();
            }
        }
        return changes;
    }

    private static Runnable prepare(Setting<?> setting, Directive directive) {
        try {
            return setting.prepare(directive.arguments());
        } catch (IllegalArgumentException e) {
            throw directive.refuse(String.valueOf(e.getMessage()));
        }
    }

    private List<Directive> directives() {
        return ConfigFile.parse(path, content, 0);
    }
}
