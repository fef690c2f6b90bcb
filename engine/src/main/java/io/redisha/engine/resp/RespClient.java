package io.redisha.engine.resp;

import io.netty.buffer.ByteBuf;
import io.redisha.engine.net.Address;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.net.Link;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A connection to another server, for control messages. Each reply goes to the callback of its command. */
public final class RespClient {
    private final InputBuffer input = new InputBuffer();
    private final ReplyParser parser = new ReplyParser(input);
    private final Queue<Consumer<Reply>> awaited = new ArrayDeque<>();
    private final Listener listener;
    private final Link link;
    private final RespWriter out;
    private boolean closed;

    public interface Listener {
        /** Commands may be sent from now on. */
        void onOpen();

        /** A reply that no command awaits: a message on a subscribed channel. */
        default void onMessage(Reply message) {}

        /** Callbacks that still await a reply are never called. */
        void onClosed(Link.Failure failure);
    }

    public RespClient(EventLoop loop, Address address, Listener listener) {
        this(events -> loop.connect(address, events), listener);
    }

    public RespClient(Function<Link.Listener, Link> connector, Listener listener) {
        this.listener = listener;
        link = connector.apply(new LinkEvents());
        out = new RespWriter(link::write);
    }

    public void send(List<String> command, Consumer<Reply> callback) {
        command(callback).strings(command);
        flush();
    }

    /** Returns the writer for exactly one command, which goes out at the next {@link #flush}. */
    public RespWriter command(Consumer<Reply> callback) {
        awaited.add(callback);
        return out;
    }

    public void flush() {
        out.drain();
        link.flush();
    }

    public long pendingBytes() {
        return link.pendingBytes();
    }

    public int awaitedReplies() {
        return awaited.size();
    }

    public Address localAddress() {
        return link.localAddress();
    }

    public Address remoteAddress() {
        return link.remoteAddress();
    }

    /** The listener and the callbacks hear nothing more. */
    public void close() {
        closed = true;
        link.close();
    }

    private final class LinkEvents implements Link.Listener {
        @Override
        public void onOpen() {
            listener.onOpen();
        }

        @Override
        public void onData(ByteBuf data) {
            input.append(data);
            for (Reply reply = next(); reply != null; reply = next()) {
                Consumer<Reply> callback = awaited.poll();
                if (callback == null) {
                    listener.onMessage(reply);
                } else {
                    callback.accept(reply);
                }
            }
        }

        private @Nullable Reply next() {
            try {
                return closed ? null : parser.take();
            } catch (IllegalArgumentException e) {
                close();
                listener.onClosed(new Link.Failure("bad reply: " + e.getMessage(), false));
                return null;
            }
        }

        @Override
        public void onClosed(Link.Failure failure) {
            closed = true;
            listener.onClosed(failure);
        }
    }
}
