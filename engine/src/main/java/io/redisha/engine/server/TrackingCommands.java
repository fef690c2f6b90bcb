package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.server.TrackingState.Mode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The subcommands of {@code CLIENT} for client-side caching. */
final class TrackingCommands {
    private static final String AFTER_DISABLING =
            " before disabling tracking for this client, and then re-enabling it with a different mode.";

    private final Server server;
    private final Tracking tracking;

    private record Options(Set<Mode> modes, boolean skipsOwnWrites, long redirectId, List<Slice> prefixes) {}

    TrackingCommands(Server server, Tracking tracking) {
        this.server = server;
        this.tracking = tracking;
    }

    void register(CommandTable table) {
        table.family("connection")
                .add("client|tracking", -3, this::tracking, NO_SCRIPT, LOADING, STALE)
                .add("client|caching", 3, TrackingCommands::caching, NO_SCRIPT, LOADING, STALE)
                .add("client|getredir", 2, TrackingCommands::getredir, NO_SCRIPT, LOADING, STALE)
                .add("client|trackinginfo", 2, TrackingCommands::trackinginfo, NO_SCRIPT, LOADING, STALE);
    }

    private void tracking(Call call) {
        Client client = Client.of(call);
        Options options = parse(call);
        if (Arguments.isOn(call, 2)) {
            Mode mode = chooseMode(client.tracking.mode, options);
            requireNoOverlap(client.tracking.prefixes, options.prefixes());
            tracking.turnOn(client, mode, options.prefixes());
            client.tracking.skipsOwnWrites = options.skipsOwnWrites();
            client.tracking.redirectId = options.redirectId();
        } else {
            tracking.turnOff(client);
        }
        call.reply().ok();
    }

    private Options parse(Call call) {
        Set<Mode> modes = EnumSet.noneOf(Mode.class);
        boolean skipsOwnWrites = false;
        long redirectId = TrackingState.NO_REDIRECT;
        List<Slice> prefixes = new ArrayList<>();
        int at = 3;
        while (at < call.count()) {
            Slice option = call.arg(at++);
            if (option.is("redirect") && at < call.count()) {
                redirectId = redirectId(call, at++, redirectId);
            } else if (option.is("prefix") && at < call.count()) {
                prefixes.add(call.arg(at++));
            } else if (option.is("noloop")) {
                skipsOwnWrites = true;
            } else if (option.is("bcast") || option.is("optin") || option.is("optout")) {
                modes.add(Mode.valueOf(option.toString().toUpperCase(Locale.ROOT)));
            } else {
                throw CommandException.SYNTAX;
            }
        }
        return new Options(modes, skipsOwnWrites, redirectId, prefixes);
    }

    private long redirectId(Call call, int index, long earlier) {
        if (earlier != TrackingState.NO_REDIRECT) {
            throw CommandException.error("A client can only redirect to a single other client");
        }
        long id = call.integer(index);
        if (server.clients.find(id) == null) {
            throw CommandException.error("The client ID you want redirect to does not exist");
        }
        return id;
    }

    private static Mode chooseMode(Mode old, Options options) {
        boolean broadcasts = options.modes().contains(Mode.BCAST);
        if (!broadcasts && !options.prefixes().isEmpty()) {
            throw CommandException.error("PREFIX option requires BCAST mode to be enabled");
        }
        if (old != Mode.OFF && broadcasts != (old == Mode.BCAST)) {
            throw CommandException.error("You can't switch BCAST mode on/off" + AFTER_DISABLING);
        }
        if (options.modes().size() > 1) {
            throw CommandException.error(
                    broadcasts
                            ? "OPTIN and OPTOUT are not compatible with BCAST"
                            : "You can't specify both OPTIN mode and OPTOUT mode");
        }
        Mode mode = options.modes().stream().findFirst().orElse(Mode.READS);
        if ((old == Mode.OPTIN && mode == Mode.OPTOUT) || (old == Mode.OPTOUT && mode == Mode.OPTIN)) {
            throw CommandException.error("You can't switch OPTIN/OPTOUT mode" + AFTER_DISABLING);
        }
        return mode;
    }

    private static void requireNoOverlap(NavigableSet<Slice> existing, List<Slice> provided) {
        NavigableSet<Slice> earlier = new TreeSet<>();
        for (Slice prefix : provided) {
            Slice old = overlapping(existing, prefix);
            if (old != null) {
                throw overlap(prefix, "an existing", old);
            }
            Slice other = overlapping(earlier, prefix);
            if (other != null) {
                throw overlap(other, "another provided", prefix);
            }
            earlier.add(prefix);
        }
    }

    /** Among prefixes that do not overlap each other, only a neighbour can overlap a new one. */
    private static @Nullable Slice overlapping(NavigableSet<Slice> others, Slice prefix) {
        Slice below = others.floor(prefix);
        if (below != null && prefix.startsWith(below)) {
            return below;
        }
        Slice above = others.higher(prefix);
        return above != null && above.startsWith(prefix) ? above : null;
    }

    private static CommandException overlap(Slice prefix, String origin, Slice other) {
        return CommandException.error("Prefix '" + prefix + "' overlaps with " + origin + " prefix '" + other
                + "'. Prefixes for a single client must not overlap.");
    }

    private static void caching(Call call) {
        TrackingState state = Client.of(call).tracking;
        if (!state.isOn()) {
            throw CommandException.error("CLIENT CACHING can be called only when the client is in tracking mode with"
                    + " OPTIN or OPTOUT mode enabled");
        }
        boolean yes = call.arg(2).is("yes");
        if (!yes && !call.arg(2).is("no")) {
            throw CommandException.SYNTAX;
        }
        Mode needed = yes ? Mode.OPTIN : Mode.OPTOUT;
        if (state.mode != needed) {
            throw CommandException.error("CLIENT CACHING " + (yes ? "YES" : "NO")
                    + " is only valid when tracking is enabled in " + needed + " mode.");
        }
        state.cachingGiven = true;
        call.reply().ok();
    }

    private static void getredir(Call call) {
        call.reply().integer(Client.of(call).tracking.redirect());
    }

    private static void trackinginfo(Call call) {
        TrackingState state = Client.of(call).tracking;
        List<String> flags = new ArrayList<>(
                switch (state.mode) {
                    case OFF -> List.of("off");
                    case READS -> List.of("on");
                    case BCAST -> List.of("on", "bcast");
                    case OPTIN -> state.cachingGiven ? List.of("on", "optin", "caching-yes") : List.of("on", "optin");
                    case OPTOUT -> state.cachingGiven ? List.of("on", "optout", "caching-no") : List.of("on", "optout");
                });
        if (state.skipsOwnWrites) {
            flags.add("noloop");
        }
        if (state.redirectBroken) {
            flags.add("broken_redirect");
        }
        RespWriter reply = call.reply().map(3).bulk("flags").set(flags.size());
        flags.forEach(reply::bulk);
        reply.bulk("redirect").integer(state.redirect()).bulk("prefixes").array(state.prefixes.size());
        state.prefixes.forEach(reply::bulk);
    }
}
