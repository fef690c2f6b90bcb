package io.redisha.e2e.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class UnreadRepliesTest {
    private static final String VALUE = "x".repeat(1 << 20);

    @Test
    void clientsThatNeverReadAreClosedBeforeTheyTakeTheMemoryOfOneThatDoes() throws IOException {
        List<Socket> idlers = new ArrayList<>();
        try (ServerProcess server = Program.REDISHA
                        .prepare()
                        .jvmOptions("-XX:MaxDirectMemorySize=64m")
                        .start();
                Jedis reader = server.jedis()) {
            reader.set("large", VALUE);

            while (idlers.size() < 30) {
                var idler = new Socket();
                idlers.add(idler);
                idler.setReceiveBufferSize(4096);
                idler.connect(new InetSocketAddress(InetAddress.ofLiteral(ServerProcess.HOST), server.port()));
                idler.getOutputStream().write("GET large\r\n".repeat(12).getBytes(UTF_8));

                assertThat(reader.mget("large", "large", "large").stream().allMatch(VALUE::equals))
                        .isTrue();
            }

            assertThat(Long.parseLong(server.info("client_output_buffer_limit_disconnections")))
                    .isPositive();
            assertThat(server.log()).doesNotContain("no memory is left");
        } finally {
            for (Socket idler : idlers) {
                idler.close();
            }
        }
    }
}
