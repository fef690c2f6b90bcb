package io.redisha.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** Work that a command starts on a server, and whose end {@code INFO} shows. It is followed without ever waiting. */
final class Event implements Closeable {
    private final Connection connection;
    private final List<Template> question;
    private final Predicate<Fields> end;
    private final long deadline = System.nanoTime() + Wait.PATIENCE.toNanos();
    private boolean begun;

    Event(Server server, String command, String infoSection, Predicate<Fields> end) throws IOException {
        this.end = end;
        question = Template.parse("INFO " + infoSection);
        connection = server.connect(0);
        connection.send(Template.parse(command), 1);
    }

    /** Takes in the last answer if it has come, and asks again. */
    boolean hasEnded() throws IOException {
        if (System.nanoTime() - deadline > 0) {
            throw new BenchFailure("the work did not end in " + Wait.PATIENCE.toSeconds() + " s");
        }
        if (!connection.hasInput()) {
            return false;
        }
        if (!begun) {
            connection.awaitReplies();
            begun = true;
        } else if (end.test(new Fields(new String(connection.lastReply(), UTF_8)))) {
            return true;
        }
        connection.send(question, 1);
        return false;
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
