package io.redisha.engine.sentinel;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An event loop that remembers the link opened through it, since a RespClient does not say where a name led. */
final class LinkRecorder implements EventLoop {
    private final EventLoop loop;
    private @Nullable Link link;

    LinkRecorder(EventLoop loop) {
        this.loop = loop;
    }

    Address remoteAddress() {
        return requireNonNull(link).remoteAddress();
    }

    @Override
    public Link connect(Address address, Link.Listener listener) {
        link = loop.connect(address, listener);
        return link;
    }

    @Override
    public long unixMillis() {
        return loop.unixMillis();
    }

    @Override
    public long monotonicMillis() {
        return loop.monotonicMillis();
    }

    @Override
    public void execute(Runnable task) {
        loop.execute(task);
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        return loop.schedule(delay, task);
    }

    @Override
    public void offload(DiskWork work, Consumer<@Nullable IOException> done) {
        loop.offload(work, done);
    }
}
