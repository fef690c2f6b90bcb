package io.redisha.engine.net.tls;

import io.netty.channel.Channel;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.Encryption;
import io.redisha.engine.net.OutgoingEncryption;
import io.redisha.engine.net.TlsOptions.Identity;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** TLS to a source. Its authority may be a public one that vouches for anybody, so its name is checked too. */
public final class SourceTls implements OutgoingEncryption {
    private final SSLContext context;
    private final boolean checksName;

    /**
     * @param authorityFile null for the JDK's public authorities
     * @throws IOException with a message that names the file at fault
     */
    public SourceTls(@Nullable Path authorityFile, @Nullable Identity identity, boolean checksName, Instant now)
            throws IOException {
        this.checksName = checksName;
        try {
            context = SSLContext.getInstance("TLS");
            context.init(
                    identity == null ? null : Contexts.keys(Credentials.load(identity, now)),
                    authorityFile == null ? null : Contexts.trust(Pem.requireCertificates(authorityFile)),
                    null);
        } catch (GeneralSecurityException e) {
            throw new IOException("the certificates cannot be used: " + e.getMessage(), e);
        }
    }

    @Override
    public Encryption.Session connect(Channel channel, Address peer) {
        SSLEngine engine = context.createSSLEngine(peer.host(), peer.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(checksName ? "HTTPS" : "");
        engine.setSSLParameters(parameters);
        return new TlsSession(channel, engine);
    }
}
