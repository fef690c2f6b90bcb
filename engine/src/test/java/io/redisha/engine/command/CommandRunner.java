package io.redisha.engine.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.redisha.engine.bytes.Scratch;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.config.Settings;
import io.redisha.engine.resp.InputBuffer;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RequestParser;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Database;
import io.redisha.engine.store.ExpiryRule;
import io.redisha.engine.store.Keyspace;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;

/** Runs data commands with no server and a clock that stands still, and keeps what replicas and watchers get. */
public final class CommandRunner implements Effects, Caller, AutoCloseable {
    static final long NOW = 1_000_000;

    public final Keyspace keyspace;
    final CommandTable table = new CommandTable();

    /** As {@code database:key}, for the last command. */
    final List<String> changedKeys = new ArrayList<>();

    int openTransactions;
    boolean heapIsFull;

    private final ByteArrayOutputStream replyBytes = new ByteArrayOutputStream();
    private final ByteArrayOutputStream streamBytes = new ByteArrayOutputStream();
    private final RespWriter reply = new RespWriter(replyBytes::write);
    private final RespWriter stream = new RespWriter(streamBytes::write);
    private final Call call;

    public CommandRunner() {
        this(new Random(1));
    }

    CommandRunner(RandomGenerator random) {
        keyspace = new Keyspace(2, random);
        call = new Call(keyspace, this, new Scratch(), this, reply);
        DataCommands.register(table, new Settings().types);
        keyspace.setTime(NOW, ExpiryRule.DELETE);
    }

    /** Runs an inline command. Returns the words of the reply, without their lengths. */
    public String run(String line) {
        InputBuffer input = new InputBuffer();
        input.append(Unpooled.copiedBuffer(line + "\n", UTF_8));
        Request request = new Request();
        assertThat(new RequestParser().parse(input, 0, request)).isTrue();
        Command command = table.find(request);
        assertThat(command.accepts(request.count())).isTrue();
        changedKeys.clear();
        streamBytes.reset();
        replyBytes.reset();
        call.run(command, request);
        reply.drain();
        stream.drain();
        return words(replyBytes);
    }

    /** What replicas were sent for the last command. */
    String replicated() {
        return words(streamBytes);
    }

    private static String words(ByteArrayOutputStream resp) {
        return resp.toString(UTF_8)
                .replaceAll("[*$]\\d+\r\n", "")
                .replace("$-1", "nil")
                .replace("\r\n", " ")
                .strip();
    }

    @Override
    public boolean isRecording() {
        return true;
    }

    @Override
    public RespWriter record(int database) {
        if (heapIsFull) {
            throw new OutOfMemoryError();
        }
        return stream;
    }

    @Override
    public void beginTransaction() {
        openTransactions++;
    }

    @Override
    public void endTransaction() {
        openTransactions--;
    }

    @Override
    public void keyChanged(Database database, Slice key) {
        changedKeys.add(database.id() + ":" + key);
    }

    @Override
    public void databaseChanging(Database database) {
        changedKeys.add(database.id() + ":*");
    }

    @Override
    public boolean maySuspend() {
        return false;
    }

    @Override
    public void block(Block block) {
        throw new AssertionError("blocked");
    }

    @Override
    public Runnable suspend() {
        throw new IllegalStateException("the caller may not be suspended");
    }

    @Override
    public void close() {
        keyspace.close();
    }
}
