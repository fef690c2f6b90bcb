package io.redisha.engine.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NettyLinkTest {
    /** More than the peer's socket holds, so that some is still on its way when the link closes. */
    private static final byte[] LAST_WORDS = new byte[1024 * 1024];

    @Test
    void closingWithUnreadInputDeliversEverythingAndEndsWithoutAReset() throws IOException {
        try (var loop = new NettyLoop();
                var server = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            var deaf = new Deaf();
            loop.execute(() -> deaf.link = loop.connect(new Address("127.0.0.1", server.getLocalPort()), deaf));
            try (Socket peer = server.accept()) {
                deaf.opened.join();
                peer.getOutputStream().write(new byte[100]);
                loop.execute(() -> {
                    deaf.link.write(LAST_WORDS, 0, LAST_WORDS.length);
                    deaf.link.closeWhenSent();
                });
                assertThat(peer.getInputStream().readAllBytes().length).isEqualTo(LAST_WORDS.length);
                assertThat(deaf.closed.join().refused()).isFalse();
            }
        }
    }

    private static final class Deaf implements Link.Listener {
        final CompletableFuture<Void> opened = new CompletableFuture<>();
        final CompletableFuture<Link.Failure> closed = new CompletableFuture<>();
        Link link;

        @Override
        public void onOpen() {
            link.setReading(false);
            opened.complete(null);
        }

        @Override
        public void onData(ByteBuf data) {}

        @Override
        public void onClosed(Link.Failure failure) {
            closed.complete(failure);
        }
    }
}
