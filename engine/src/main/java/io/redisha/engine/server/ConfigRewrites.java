package io.redisha.engine.server;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.config.ConfigRewrite;
import io.redisha.engine.config.PendingRewrite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code CONFIG REWRITE}. Sentinels send it in every failover, so other clients do not wait for the disk. */
final class ConfigRewrites {
    private final Server server;
    private final Consumer<PendingRewrite> addRole;
    private long asked;
    private long written;

    ConfigRewrites(Server server, Consumer<PendingRewrite> addRole) {
        this.server = server;
        this.addRole = addRole;
    }

    void rewrite(Call call) {
        Path file = server.configuration.file();
        if (file == null) {
            throw CommandException.error("The server is running without a config file");
        }
        // Here, so that a sentinel's connection does not queue behind a snapshot only to be refused.
        if (ConfigRewrite.isReadOnly(file)) {
            throw CommandException.error("Rewriting config file: " + file + " is read-only");
        }
        PendingRewrite rewrite = new PendingRewrite(file, server.configuration, server.access.configLines());
        addRole.accept(rewrite);
        long number = ++asked;
        if (call.caller().maySuspend()) {
            Runnable resume = call.caller().suspend();
            server.loop.offload(() -> write(rewrite, number), failure -> {
                reply(call, failure);
                resume.run();
            });
            return;
        }
        try {
            write(rewrite, number);
            reply(call, null);
        } catch (IOException e) {
            reply(call, e);
        }
    }

    /** A rewrite inside a transaction runs on the loop, and may overtake an earlier one. */
    private synchronized void write(PendingRewrite rewrite, long number) throws IOException {
        if (number > written) {
            rewrite.write();
            written = number;
        }
    }

    private static void reply(Call call, @Nullable IOException failure) {
        if (failure == null) {
            call.reply().ok();
        } else {
            String reason = failure.getClass() == IOException.class ? failure.getMessage() : failure.toString();
            call.reply().error("ERR Rewriting config file: " + reason);
        }
    }
}
