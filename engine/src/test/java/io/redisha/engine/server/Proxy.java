package io.redisha.engine.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Passes connections on to a loopback port, and can hold their bytes up or cut them. */
public final class Proxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, TestNode.LOOPBACK);
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesUntilHold = new AtomicLong();
    private final int target;
    private volatile CompletableFuture<Void> released = CompletableFuture.completedFuture(null);
    private volatile boolean cut;
    private volatile boolean garbling;

    Proxy(int target) throws IOException {
        this.target = target;
        Thread.ofPlatform().daemon().start(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Nothing that is sent from now on passes, in either direction, until {@link #heal}. */
    public void hold() {
        released = new CompletableFuture<>();
    }

    /** Holds once this many more bytes have passed. */
    public void holdAfter(long bytes) {
        bytesUntilHold.set(bytes);
    }

    /** Changes the next tilde that passes to another character. */
    public void garbleTilde() {
        garbling = true;
    }

    /** Closes every connection, and new ones too until {@link #heal}. */
    public synchronized void cut() {
        cut = true;
        sockets.forEach(this::drop);
    }

    public void heal() {
        cut = false;
        bytesUntilHold.set(0);
        released.complete(null);
    }

    private void accept() {
        try {
            while (true) {
                join(listener.accept());
            }
        } catch (IOException closed) {
            cut();
        }
    }

    private synchronized void join(Socket near) {
        Socket far = new Socket();
        try {
            if (cut) {
                throw new SocketException("cut");
            }
            far.setReceiveBufferSize(64 * 1024);
            far.connect(new InetSocketAddress(TestNode.LOOPBACK, target));
            sockets.addAll(List.of(near, far));
            Thread.ofPlatform().daemon().start(() -> pump(near, far));
            Thread.ofPlatform().daemon().start(() -> pump(far, near));
        } catch (IOException unreachable) {
            drop(near);
            drop(far);
        }
    }

    private void pump(Socket from, Socket to) {
        byte[] buffer = new byte[64 * 1024];
        try {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                released.join();
                long left = bytesUntilHold.getAndAdd(-count);
                if (left > 0 && left <= count) {
                    hold();
                }
                for (int i = 0; garbling && i < count; i++) {
                    if (buffer[i] == '~') {
                        buffer[i]--;
                        garbling = false;
                    }
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException broken) {
            drop(from);
        }
        released.join();
        drop(to);
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        released.complete(null);
    }
}
