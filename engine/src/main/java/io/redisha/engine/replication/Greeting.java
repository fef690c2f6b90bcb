package io.redisha.engine.replication;

import io.redisha.engine.config.Settings;
import io.redisha.engine.quorum.Member;
import io.redisha.engine.quorum.Status;
import io.redisha.engine.resp.InputBuffer;
import io.redisha.engine.resp.RespWriter;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replica's side of the {@link Handshake}: says who it is, checks the master, and asks for the stream. */
final class Greeting {
    private static final Logger LOG = LoggerFactory.getLogger(Greeting.class);
    private static final Pattern CONTINUE = Pattern.compile("\\+CONTINUE(?: (\\w{40}))?");
    private static final Pattern FULL_RESYNC = Pattern.compile("\\+FULLRESYNC (\\w{40}) (\\d{1,18})");
    private static final List<String> CAPABILITIES = List.of("REPLCONF", "capa", "eof", "capa", "psync2");
    private static final int MAX_LINE_BYTES = 64 * 1024;

    interface Listener {
        /** {@code PSYNC} has been written, and is to be sent. */
        void onStreamRequested();

        /** @param historyId the name under which the master goes on with this node's history */
        void onPartialSync(String historyId);

        /** @param header the line that opens the {@link SnapshotTransfer} */
        void onFullSync(String header, String historyId, long offset);

        void onFailed(String reason);
    }

    private final Node node;
    private final ReplicationStream stream;
    private final Member member;
    private final RespWriter out;
    private final Listener listener;
    private final Queue<Consumer<String>> awaitedLines = new ArrayDeque<>();

    Greeting(Node node, ReplicationStream stream, Member member, RespWriter out, Listener listener) {
        this.node = node;
        this.stream = stream;
        this.member = member;
        this.out = out;
        this.listener = listener;
    }

    /** It is told no address, so that its own sentinels and clients cannot take this node for one of theirs. */
    void greetSource() {
        if (!node.sourceAuthentication().isEmpty()) {
            tell(node.sourceAuthentication());
        }
        tell(CAPABILITIES, this::requestStream);
    }

    void greetMaster(boolean hasDataToLose) {
        Settings settings = node.settings();
        if (!node.authentication().isEmpty()) {
            tell(node.authentication());
        }
        tell(List.of("REPLCONF", "listening-port", Integer.toString(settings.announcedPort())));
        if (!settings.announceHost.get().isEmpty()) {
            tell(List.of("REPLCONF", "ip-address", settings.announceHost.get()));
        }
        if (!settings.groupName.get().isEmpty()) {
            tell(List.of("REPLCONF", "group-name", settings.groupName.get()));
        }
        tell(CAPABILITIES);
        // A snapshot that goes through the disk needs the checksum that files have.
        if (!hasDataToLose) {
            tell(List.of("REPLCONF", "capa", SnapshotTransfer.CHECKED_CAPABILITY));
        }
        ask(List.of("REPLCONF", "voter", member.status().toString()), this::checkStatus);
    }

    /** Returns false if no whole line has arrived. Call it only until the listener has heard of a sync or a failure. */
    boolean takeLine(InputBuffer input) {
        String line = input.takeLine();
        if (line == null) {
            if (input.size() > MAX_LINE_BYTES) {
                listener.onFailed("the master does not speak Redis' protocol");
            }
            return false;
        }
        // A master that is preparing a snapshot sends blank lines.
        if (!line.isEmpty()) {
            awaitedLines.remove().accept(line);
        }
        return true;
    }

    private void tell(List<String> command) {
        tell(command, () -> {});
    }

    private void tell(List<String> command, Runnable onAccepted) {
        ask(command, reply -> {
            if (reply.equals("+OK")) {
                onAccepted.run();
            } else {
                failOn(reply);
            }
        });
    }

    private void ask(List<String> command, Consumer<String> onReply) {
        out.strings(command);
        awaitedLines.add(onReply);
    }

    private void checkStatus(String reply) {
        Status master;
        try {
            master = reply.startsWith("-ERR Unrecognized") ? Status.OUTSIDER : Status.parse(reply.substring(1));
        } catch (IllegalArgumentException e) {
            failOn(reply);
            return;
        }
        String refusal = member.checkSource(master);
        if (refusal != null) {
            listener.onFailed("refusing to follow it, as " + refusal);
        } else {
            requestStream();
        }
    }

    private void requestStream() {
        List<String> command = stream.isActive()
                ? List.of("PSYNC", stream.history().id(), Long.toString(stream.offset() + 1))
                : List.of("PSYNC", "?", "-1");
        ask(command, this::onSyncReply);
        listener.onStreamRequested();
    }

    private void onSyncReply(String reply) {
        Matcher partial = CONTINUE.matcher(reply);
        Matcher full = FULL_RESYNC.matcher(reply);
        if (partial.matches() && stream.isActive()) {
            LOG.info("Resuming by partial sync at offset {}", stream.offset());
            String ownId = stream.history().id();
            listener.onPartialSync(Objects.requireNonNullElse(partial.group(1), ownId));
        } else if (full.matches()) {
            LOG.info("Starting a full sync");
            awaitedLines.add(header -> listener.onFullSync(header, full.group(1), Long.parseLong(full.group(2))));
        } else {
            failOn(reply);
        }
    }

    private void failOn(String reply) {
        listener.onFailed("the master answered " + reply);
    }
}
