package io.redisha.e2e.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class UnreadRepliesTest {
    private static final String VALUE = "x".repeat(1 << 20);

    @ParameterizedTest(name = "each asks for {0} MiB")
    @ValueSource(ints = {12, 62, 500})
    void clientsThatNeverReadAreClosedBeforeTheyTakeTheMemoryOfOneThatDoes(int gets) throws IOException {
        List<Socket> idlers = new ArrayList<>();
        try (ServerProcess server = start();
                Jedis reader = server.jedis()) {
            reader.set("large", VALUE);

            while (idlers.size() < 30) {
                var idler = new Socket();
                idlers.add(idler);
                idler.setReceiveBufferSize(4096);
                idler.connect(new InetSocketAddress(InetAddress.ofLiteral(ServerProcess.HOST), server.port()));
                idler.getOutputStream().write("GET large\r\n".repeat(gets).getBytes(UTF_8));

                assertThat(reader.mget("large", "large", "large").stream().allMatch(VALUE::equals))
                        .isTrue();
            }

            assertThat(Long.parseLong(server.info("client_output_buffer_limit_disconnections")))
                    .isPositive();
        } finally {
            for (Socket idler : idlers) {
                idler.close();
            }
        }
    }

    @Test
    void oneReplyMayTakeMoreThanManyClientsMay() {
        try (ServerProcess server = start();
                Jedis reader = server.jedis()) {
            reader.set("large", VALUE);

            List<String> values = reader.mget(Collections.nCopies(52, "large").toArray(String[]::new));

            assertThat(values.stream().filter(VALUE::equals).count()).isEqualTo(52);
        }
    }

    /** With the log synced, replies are held back before they reach the socket. */
    private static ServerProcess start() {
        return Program.REDISHA
                .prepare()
                .config("appendonly yes\nappendfsync always")
                .jvmOptions("-XX:MaxDirectMemorySize=64m")
                .start();
    }
}
