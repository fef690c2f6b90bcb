package io.redisha.operator.topology;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.redisha.operator.resources.OperatorLogin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Opens every connection to a group's members, as the operator's user and with TLS if the group speaks it. */
public final class Dialer {
    private static final int CONNECT_MILLIS = 1000;

    /**
     * Jedis lifts the timeout for a subscription, so one that the node closed during a partition would wait until the
     * kernel's keepalive, two hours later. After this much silence it ends, and is made anew.
     */
    private static final Duration SUBSCRIPTION_SILENCE = Duration.ofMinutes(5);

    private final OperatorLogin login;
    private final Duration subscriptionSilence;
    private final @Nullable SSLSocketFactory tls;

    public Dialer(OperatorLogin login) {
        this(login, SUBSCRIPTION_SILENCE);
    }

    Dialer(OperatorLogin login, Duration subscriptionSilence) {
        this.subscriptionSilence = subscriptionSilence;
        this.login = login;
        this.tls = login.trusted().isEmpty() ? null : trusting(login.trusted());
    }

    OperatorLogin login() {
        return login;
    }

    /** A connection that has logged in. Its replies may take as long as {@code patience}, or for ever if that is zero. */
    Jedis connect(String host, int port, Duration patience) {
        return new Jedis(
                () -> {
                    try {
                        return socket(host, port, patience);
                    } catch (IOException e) {
                        throw new JedisConnectionException(e);
                    }
                },
                config(patience));
    }

    /** Logs in on a socket that the caller goes on to read by itself. */
    Jedis logIn(Socket socket) throws IOException {
        return new Jedis(() -> socket, config(Duration.ofMillis(socket.getSoTimeout())));
    }

    private DefaultJedisClientConfig config(Duration patience) {
        return DefaultJedisClientConfig.builder()
                .resp2()
                .user(login.user())
                .password(login.password())
                .timeoutMillis((int) patience.toMillis())
                .blockingSocketTimeoutMillis((int) subscriptionSilence.toMillis())
                .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                .build();
    }

    /** For what Jedis cannot read, such as a snapshot. The caller sends AUTH. */
    Socket socket(String host, int port, Duration patience) throws IOException {
        var socket = new Socket();
        try {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.setSoTimeout((int) patience.toMillis());
            socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
            return tls == null ? socket : tls.createSocket(socket, host, port, true);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** No name is checked: these are the group's own certificates, and no authority's. */
    private static SSLSocketFactory trusting(String certificates) {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(certificates.getBytes(US_ASCII)))) {
                store.setCertificateEntry(Integer.toString(store.size()), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("the group's certificates cannot be read: " + e.getMessage(), e);
        }
    }
}
