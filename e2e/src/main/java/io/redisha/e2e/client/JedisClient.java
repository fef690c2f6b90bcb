package io.redisha.e2e.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.util.SafeEncoder;

final class JedisClient implements Client {
    /** Short, as a writer's outage cannot be measured more finely than a connection takes to give up. */
    private static final int WRITER_TIMEOUT_MILLIS = 250;

    private static final int CONNECT_TIMEOUT_MILLIS = 1_000;
    private static final int REPLY_TIMEOUT_MILLIS = 10_000;
    private static final int CHURN_VALUE_BYTES = 64 * 1024;
    private static final int CHURN_KEYS = 16;
    private static final int FILL_BATCH_BYTES = 128 * 1024;

    private final String group;
    private final String masterName;

    /** Through their Service, Jedis would listen to one sentinel only, which may lose power with the master. */
    private final Set<HostAndPort> sentinels;

    private final String operatorPassword;
    private final Map<Route, Writer> writers = new EnumMap<>(Route.class);
    private String password;
    private @Nullable SSLContext tls;
    private @Nullable Crowd crowd;

    JedisClient(String group, String masterName, String sentinels, String password, String operatorPassword) {
        this.sentinels =
                Arrays.stream(sentinels.split(",")).map(HostAndPort::from).collect(Collectors.toSet());
        this.group = group;
        this.masterName = masterName;
        this.password = password;
        this.operatorPassword = operatorPassword;
    }

    /** @param checksName false for calls, which go to pod addresses */
    @SuppressWarnings("deprecation") // Its successor takes key stores only as files.
    private DefaultJedisClientConfig.Builder config(boolean checksName) {
        var config = DefaultJedisClientConfig.builder()
                .connectionTimeoutMillis(CONNECT_TIMEOUT_MILLIS)
                .socketTimeoutMillis(REPLY_TIMEOUT_MILLIS);
        var parameters = new SSLParameters();
        parameters.setEndpointIdentificationAlgorithm(checksName ? "HTTPS" : "");
        return tls == null
                ? config
                : config.ssl(true).sslSocketFactory(tls.getSocketFactory()).sslParameters(parameters);
    }

    private JedisClientConfig patient() {
        return config(true).serverDefaultProtocol().password(password).build();
    }

    private JedisClientConfig impatient() {
        return config(true)
                .password(password)
                .timeoutMillis(WRITER_TIMEOUT_MILLIS)
                .build();
    }

    @Override
    public void usePassword(String password) {
        this.password = password;
    }

    @Override
    public void trust(String authorities) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate authority : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(authorities.getBytes(UTF_8)))) {
                store.setCertificateEntry(Integer.toString(store.size()), authority);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            tls = authorities.isEmpty() ? null : context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException(e);
        }
    }

    @Override
    public String call(String host, int port, String... command) {
        return callAs("redisha-operator", operatorPassword, host, port, command);
    }

    @Override
    public String callAs(String user, String password, String host, int port, String... command) {
        return send(
                new HostAndPort(host, port),
                config(false)
                        .serverDefaultProtocol()
                        .user(user)
                        .password(password)
                        .build(),
                command);
    }

    @Override
    public String callWithoutPassword(String host, int port, String... command) {
        return send(
                new HostAndPort(host, port),
                config(false).serverDefaultProtocol().build(),
                command);
    }

    private static String send(HostAndPort address, JedisClientConfig config, String... command) {
        try (var jedis = new Jedis(address, config)) {
            Object reply = jedis.sendCommand(
                    () -> SafeEncoder.encode(command[0]), Arrays.copyOfRange(command, 1, command.length));
            return String.valueOf(SafeEncoder.encodeObject(reply));
        }
    }

    @Override
    public void churn(long bytes) {
        String value = "x".repeat(CHURN_VALUE_BYTES);
        try (UnifiedJedis master = connect(Route.SENTINEL, patient())) {
            for (long write = 0; write < Math.ceilDiv(bytes, CHURN_VALUE_BYTES); write++) {
                master.set("churn:" + write % CHURN_KEYS, value);
            }
        }
    }

    @Override
    public void fill(long bytes, int longestValue) {
        String text = "x".repeat(longestValue);
        ThreadLocalRandom random = ThreadLocalRandom.current();
        try (UnifiedJedis master = connect(Route.SENTINEL, patient());
                var pipeline = master.pipelined()) {
            for (long written = 0; written < bytes; ) {
                List<Response<String>> replies = new ArrayList<>();
                for (long end = written + FILL_BATCH_BYTES; written < end; ) {
                    String key = "fill:" + random.nextLong();
                    String value = text.substring(random.nextInt(longestValue));
                    replies.add(pipeline.set(key, value));
                    written += key.length() + value.length();
                }
                pipeline.sync();
                replies.forEach(Response::get); // Throws an error reply.
            }
        }
    }

    @Override
    public void startWriters() {
        for (Route route : Route.values()) {
            writers.computeIfAbsent(route, _ -> new Writer(route, connect(route, impatient())));
        }
    }

    @Override
    public void startWriterAt(String host, int port) {
        writers.put(Route.MASTER_SERVICE, new Writer(Route.MASTER_SERVICE, RedisClient.create(host, port)));
    }

    @Override
    public void startReaders() {
        writers.forEach((route, writer) -> writer.readThrough(
                connect(route == Route.SENTINEL ? Route.MASTER_SERVICE : Route.SENTINEL, impatient())));
    }

    @Override
    public int acknowledged(Route route) {
        return Objects.requireNonNull(writers.get(route), "The writers are not running")
                .acknowledged();
    }

    @Override
    public List<History> haltWriters() {
        List<History> histories = writers.values().stream().map(Writer::halt).toList();
        writers.clear();
        return histories;
    }

    @Override
    public List<WriteReport> check(List<History> histories) {
        try (UnifiedJedis master = connect(Route.SENTINEL, patient())) {
            return histories.stream()
                    .map(history -> Checker.check(history, Writer.numbers(master, history.key(), 0)))
                    .toList();
        }
    }

    @Override
    public List<WriteReport> stopWriters() {
        return check(haltWriters());
    }

    @Override
    public void usePool(String host, int connections) {
        if (crowd != null) {
            crowd.close();
        }
        crowd = new Crowd(new HostAndPort(host, 6379), patient(), connections);
    }

    @Override
    public List<String> setOnEachOfPool(String key) {
        return Objects.requireNonNull(crowd, "There is no pool").setOnEach(key);
    }

    @Override
    public void getOnEachOfPoolAndNeverRead(String key, int times) {
        Objects.requireNonNull(crowd, "There is no pool").getAndNeverRead(key, times);
    }

    private UnifiedJedis connect(Route route, JedisClientConfig config) {
        return switch (route) {
            case SENTINEL ->
                RedisSentinelClient.builder()
                        .masterName(masterName)
                        .sentinels(sentinels)
                        .sentinelClientConfig(patient())
                        .clientConfig(config)
                        .build();
            case MASTER_SERVICE ->
                RedisClient.builder()
                        .hostAndPort(group + "-master", 6379)
                        .clientConfig(config)
                        .build();
        };
    }
}
