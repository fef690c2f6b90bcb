package io.redisha.engine.server;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Flag;
import io.redisha.engine.config.Configuration;
import io.redisha.engine.config.PendingRewrite;
import io.redisha.engine.sentinel.Sentinel;
import java.nio.file.Path;
import java.util.random.RandomGenerator;

/** The mode that holds no data, and runs a {@link Sentinel}. */
final class SentinelMode implements Mode, Sentinel.Host {
    private final Server server;
    private final Sentinel sentinel;

    SentinelMode(Server server, Configuration configuration, RandomGenerator random) {
        this.server = server;
        sentinel = new Sentinel(server.loop, random, configuration, this);
        sentinel.register(server.commands);
        server.commands.family("admin").add("shutdown", -1, call -> terminate(), Flag.ADMIN, Flag.NO_MULTI);
    }

    @Override
    public String name() {
        return "sentinel";
    }

    @Override
    public String role() {
        return "sentinel";
    }

    @Override
    public String runId() {
        return sentinel.id();
    }

    @Override
    public void start() {
        sentinel.start();
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public void describe(Info info) {
        info.add("sentinel", sentinel::describe);
    }

    @Override
    public void terminate() {
        server.exit(0);
    }

    @Override
    public int port() {
        return server.settings.peerPort();
    }

    @Override
    public String password() {
        return server.settings.password.get();
    }

    @Override
    public PendingRewrite captureSettings(Path file) {
        return new PendingRewrite(file, server.configuration, server.access.configLines());
    }

    @Override
    public void exit(int status) {
        server.exit(status);
    }

    @Override
    public void publish(String channel, String message) {
        server.pubSub.publish(Slice.of(channel), Slice.of(message), 0);
    }
}
