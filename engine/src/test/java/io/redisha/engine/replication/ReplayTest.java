package io.redisha.engine.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ReplayTest {
    /** As a client does that has no room for its input, it closes in the middle of a feed. */
    private record Closing(Applier.Listener listener, Consumer<Applier.Listener> before) implements Applier {
        @Override
        public void feed(ByteBuf stream) {
            before.accept(listener);
            close();
        }

        @Override
        public void close() {
            listener.onKilled();
        }
    }

    @Test
    void aCommandTooLargeForTheHeapStopsTheLoadAtOnceAndIsNoDamage() {
        assertThatThrownBy(() -> feed(_ -> {}))
                .isExactlyInstanceOf(IOException.class)
                .hasMessageContaining("heap");
    }

    @Test
    void aCommandThatFailsKeepsItsOwnReason() throws IOException {
        assertThat(feed(listener -> listener.onDiverged("no such database"))).isEqualTo("no such database");
    }

    private static String feed(Consumer<Applier.Listener> beforeClosing) throws IOException {
        var host = (Replication.Host) Proxy.newProxyInstance(
                Replay.class.getClassLoader(),
                new Class<?>[] {Replication.Host.class},
                (_, _, arguments) -> new Closing((Applier.Listener) arguments[2], beforeClosing));
        return new Replay(null, host, false).feed(new byte[1], 0, 1);
    }
}
