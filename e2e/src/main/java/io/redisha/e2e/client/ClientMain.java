package io.redisha.e2e.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.security.Security;
import java.util.Objects;

/** The client image's program. Takes the RedisHA's name, master name and sentinels, and ends when its input does. */
final class ClientMain {
    private ClientMain() {}

    static void main(String[] arguments) throws IOException, IllegalAccessException {
        // A replaced pod keeps its name and gets a new address, which the JVM would miss for 30 s.
        Security.setProperty("networkaddress.cache.ttl", "0");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");

        Wire.serve(
                new JedisClient(
                        arguments[0],
                        arguments[1],
                        arguments[2],
                        variable("REDIS_PASSWORD"),
                        variable("OPERATOR_PASSWORD")),
                new BufferedReader(new InputStreamReader(System.in, UTF_8)),
                new PrintWriter(System.out, false, UTF_8));
    }

    private static String variable(String name) {
        return Objects.requireNonNull(System.getenv(name), name + " is not set");
    }
}
