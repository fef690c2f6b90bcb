package io.redisha.engine.server;

import io.redisha.engine.config.ConfigException;
import io.redisha.engine.config.Directive;
import io.redisha.engine.config.LiveFile;
import io.redisha.engine.config.SettingRefused;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the file that {@code include-live} names whenever it changes. A server that reports the file's digest both
 * runs with that content and would restart with it, which no command can promise.
 */
final class LiveInclude implements Feature {
    private static final Logger LOG = LoggerFactory.getLogger(LiveInclude.class);
    private static final long CHECK_MILLIS = 300;
    /** A file can be refused for what is outside it, such as a certificate or a port. */
    private static final long RETRY_MILLIS = 5000;

    private final Server server;
    private final String name;
    private List<Directive> users;
    private @Nullable LiveFile tried;
    private long triedAtMillis;
    private long checkAtMillis = Long.MIN_VALUE;
    private String digest = "";
    private String error = "";

    LiveInclude(Server server) {
        this.server = server;
        name = server.settings.liveFile.get();
        users = server.settings.access.users().stream()
                .filter(user -> user.isIn(Path.of(name)))
                .toList();
    }

    @Override
    public void describe(Info info) {
        if (!name.isEmpty()) {
            info.add("server", out -> out.field("live_file_sha256", digest).field("live_file_error", error));
        }
    }

    @Override
    public void tick() {
        if (name.isEmpty() || server.loop.monotonicMillis() < checkAtMillis) {
            return;
        }
        checkAtMillis = Long.MAX_VALUE;
        AtomicReference<@Nullable LiveFile> read = new AtomicReference<>();
        server.loop.offload(() -> read.set(read()), failure -> {
            checkAtMillis = server.loop.monotonicMillis() + CHECK_MILLIS;
            LiveFile file = read.get();
            if (failure != null) {
                refuse(failure);
            } else if (file != null && isDue(file)) {
                apply(file);
            }
        });
    }

    private LiveFile read() throws IOException {
        try {
            return new LiveFile(Path.of(name));
        } catch (ConfigException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private boolean isDue(LiveFile file) {
        return tried == null
                || !file.hasSameContent(tried)
                || (!error.isEmpty() && server.loop.monotonicMillis() - triedAtMillis >= RETRY_MILLIS);
    }

    /** Users go first, so that an expired certificate cannot keep a password from being withdrawn. */
    private void apply(LiveFile file) {
        tried = file;
        triedAtMillis = server.loop.monotonicMillis();
        try {
            List<Runnable> changes = file.changes(server.settings);
            server.access.redeclare(users, file.users());
            users = file.users();
            server.settings.change(changes);
        } catch (ConfigException | SettingRefused e) {
            refuse(e);
            return;
        }
        if (!digest.isEmpty()) {
            LOG.info("Applied {}", name);
        }
        digest = file.digest();
        error = "";
    }

    private void refuse(Exception cause) {
        if (!error.equals(cause.getMessage())) {
            error = String.valueOf(cause.getMessage());
            LOG.warn("Cannot apply {}: {}", name, error);
        }
    }
}
