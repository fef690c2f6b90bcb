package io.redisha.engine.net.tls;

import io.netty.channel.Channel;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Encryption;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.TlsOptions;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Encrypts new connections with the latest certificates that could be loaded. Open ones keep what they have. */
public final class Tls implements Encryption {
    private static final Logger LOG = LoggerFactory.getLogger(Tls.class);
    private static final Duration CHECK_PERIOD = Duration.ofSeconds(1);
    private static final long WARNING_PERIOD_MILLIS = 10_000;

    private final EventLoop loop;
    private Contexts contexts;
    private String lastFailure = "";
    private long quietUntilMillis = Long.MIN_VALUE;
    private boolean closed;

    /** @throws IOException with a message that names the file or setting at fault */
    public Tls(EventLoop loop, TlsOptions options) throws IOException {
        this.loop = loop;
        contexts = new Contexts(options, now());
        LOG.info("TLS uses the certificate {}", contexts);
        loop.schedule(CHECK_PERIOD, this::checkFiles);
    }

    /**
     * Loads the files now if the options have changed. A failure changes nothing.
     *
     * @param reload whether to load them in any case
     */
    public void update(TlsOptions options, boolean reload) throws IOException {
        if (reload || !options.equals(contexts.options)) {
            use(new Contexts(options, now()));
        }
    }

    /** Stops watching the files. */
    public void close() {
        closed = true;
    }

    @Override
    public Session accept(Channel channel) {
        TlsSession session = new TlsSession(channel, contexts.accepting());
        String peer = String.valueOf(channel.remoteAddress());
        session.whenRefused(reason -> reportRefusal(peer, reason));
        return session;
    }

    @Override
    public Session connect(Channel channel, Address peer) {
        return new TlsSession(channel, contexts.connecting(peer));
    }

    private void reportRefusal(String peer, String reason) {
        if (loop.monotonicMillis() < quietUntilMillis) {
            LOG.debug("The TLS handshake with {} failed: {}", peer, reason);
        } else {
            quietUntilMillis = loop.monotonicMillis() + WARNING_PERIOD_MILLIS;
            LOG.warn("The TLS handshake with {} failed: {}", peer, reason);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void checkFiles() {
        if (closed) {
            return;
        }
        Contexts checked = contexts;
        Instant now = now();
        AtomicReference<@Nullable Contexts> loaded = new AtomicReference<>();
        loop.offload(
                () -> loaded.set(checked.haveFilesChanged() ? new Contexts(checked.options, now) : null), failure -> {
                    loop.schedule(CHECK_PERIOD, this::checkFiles);
                    // CONFIG SET may have overtaken this check.
                    if (checked == contexts) {
                        onChecked(loaded.get(), failure);
                    }
                });
    }

    private void onChecked(@Nullable Contexts loaded, @Nullable IOException failure) {
        if (loaded != null) {
            use(loaded);
        } else if (failure != null && !lastFailure.equals(failure.getMessage())) {
            lastFailure = String.valueOf(failure.getMessage());
            LOG.warn("TLS keeps its old certificates, as {}", lastFailure);
        }
    }

    private void use(Contexts loaded) {
        contexts = loaded;
        lastFailure = "";
        LOG.info("TLS now uses the certificate {}", loaded);
    }

    private Instant now() {
        return Instant.ofEpochMilli(loop.unixMillis());
    }
}
