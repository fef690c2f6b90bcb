package io.redisha.e2e.bench;

import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.util.List;

/** A blocking connection that sends steps, and counts the replies that it has yet to read. */
final class Connection implements Closeable {
    private static final int STEPS_IN_BATCH = 256;

    private final Socket socket;
    private final Requests requests;
    private final Replies replies;
    private int unread;

    Connection(Socket socket, Requests requests) throws IOException {
        this.socket = socket;
        this.requests = requests;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
        replies = new Replies(socket.getInputStream());
    }

    /** Returns the number of commands. */
    int send(List<Template> step, int times) throws IOException {
        int count = requests.send(step, times, socket.getOutputStream());
        expect(count);
        return count;
    }

    void expect(int messages) {
        unread += messages;
    }

    void awaitReplies() throws IOException {
        replies.skip(unread);
        unread = 0;
    }

    void run(List<Template> step, int times) throws IOException {
        send(step, times);
        awaitReplies();
    }

    void runInBatches(List<Template> step, int times) throws IOException {
        for (int left = times; left > 0; left -= STEPS_IN_BATCH) {
            run(step, Math.min(left, STEPS_IN_BATCH));
        }
    }

    /** Runs a step, and returns its last reply. */
    byte[] ask(List<Template> step) throws IOException {
        send(step, 1);
        return lastReply();
    }

    boolean hasInput() throws IOException {
        return socket.getInputStream().available() > 0;
    }

    byte[] lastReply() throws IOException {
        unread--;
        awaitReplies();
        return replies.string();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
