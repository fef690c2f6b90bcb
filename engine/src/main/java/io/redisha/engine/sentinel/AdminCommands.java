package io.redisha.engine.sentinel;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.Address;
import io.redisha.engine.resp.RespWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** The commands that change what a sentinel watches, and how. A change is answered once it is stored. */
final class AdminCommands {
    private static final Set<String> SCRIPT_OPTIONS = Set.of("notification-script", "client-reconfig-script");

    private final Driver driver;
    private final Machine machine;
    private final boolean deniesScriptChanges;

    AdminCommands(Driver driver, boolean deniesScriptChanges) {
        this.driver = driver;
        this.machine = driver.machine;
        this.deniesScriptChanges = deniesScriptChanges;
    }

    void register(CommandTable table) {
        table.family("admin")
                .add("sentinel|failover", 3, this::failover, Flag.ADMIN)
                .add("sentinel|monitor", 6, this::monitor, Flag.ADMIN, Flag.NO_MULTI)
                .add("sentinel|remove", 3, this::remove, Flag.ADMIN, Flag.NO_MULTI)
                .add("sentinel|reset", 3, this::reset, Flag.ADMIN)
                .add("sentinel|set", -5, this::set, Flag.ADMIN, Flag.NO_MULTI)
                .add("sentinel|flushconfig", 2, this::flushConfig, Flag.ADMIN, Flag.NO_MULTI);
    }

    private void failover(Call call) {
        Group group = QueryCommands.group(call, driver);
        Node master = group.master();
        if (group.failover.isInProgress() || (master.info().isHandingOver() && !master.isDown())) {
            throw new CommandException("INPROG Failover already in progress");
        }
        driver.feed(now -> {
            if (!machine.forceFailover(group, now)) {
                throw new CommandException("NOGOODSLAVE No suitable replica to promote");
            }
        });
        call.reply().ok();
    }

    private void monitor(Call call) {
        long quorum = call.integer(5, 1, Integer.MAX_VALUE, CommandException.error("Quorum must be 1 or greater."));
        GroupState state;
        try {
            state = GroupState.initial(
                    GroupSettings.masterName(call.text(2)),
                    new GroupSettings().with("quorum", Long.toString(quorum)),
                    GroupSettings.dialable(Address.of(call.text(3), call.text(4))));
        } catch (IllegalArgumentException e) {
            throw CommandException.error(requireNonNull(e.getMessage()));
        }
        if (machine.group(state.name()).isPresent()) {
            throw CommandException.error("Duplicate master name.");
        }
        changeAndStore(call, now -> machine.monitor(state, now));
    }

    private void remove(Call call) {
        Group group = QueryCommands.group(call, driver);
        changeAndStore(call, now -> machine.remove(group, now));
    }

    private void reset(Call call) {
        List<Group> groups = machine.groups().stream()
                .filter(group -> Glob.matches(call.arg(2), Slice.of(group.name)))
                .toList();
        driver.feed(now -> groups.forEach(group -> machine.reset(group, now)));
        call.reply().integer(groups.size());
    }

    /** Applies all the options or none. */
    private void set(Call call) {
        Group group = QueryCommands.group(call, driver);
        GroupSettings settings = group.settings();
        List<String> changes = new ArrayList<>();
        int next = 3;
        while (next < call.count()) {
            String option = call.text(next).toLowerCase(Locale.ROOT);
            int end = Math.min(call.count(), next + (option.equals("rename-command") ? 3 : 2));
            List<String> values =
                    IntStream.range(next + 1, end).mapToObj(call::text).toList();
            settings = change(settings, option, values);
            changes.add(option + " " + (option.equals("auth-pass") ? "******" : String.join(" ", values)));
            next = end;
        }
        GroupSettings changed = settings;
        changeAndStore(call, now -> machine.configure(group, changed, changes, now));
    }

    private GroupSettings change(GroupSettings settings, String option, List<String> values) {
        if (deniesScriptChanges && SCRIPT_OPTIONS.contains(option)) {
            throw CommandException.error("Reconfiguration of scripts path is denied for security reasons. "
                    + "Check the deny-scripts-reconfig configuration directive in your Sentinel configuration");
        }
        // It would let a client have any file sent to a server of its choice.
        if (option.equals("auth-pass-file")) {
            throw CommandException.error("auth-pass-file can be set only in the configuration");
        }
        try {
            return settings.with(option, values);
        } catch (IllegalArgumentException e) {
            throw CommandException.error("Invalid argument for SENTINEL SET '" + option + "': " + e.getMessage());
        }
    }

    private void flushConfig(Call call) {
        if (!driver.storage.hasFile()) {
            throw CommandException.error("The sentinel has no writable configuration file");
        }
        changeAndStore(call, _ -> {});
    }

    private void changeAndStore(Call call, Driver.Input change) {
        LaterReply reply = new LaterReply(call);
        driver.feed(now -> {
            change.apply(now);
            machine.store(stored -> reply.send(
                    stored ? RespWriter::ok : out -> out.error("ERR Failed to save config file. Check server logs.")));
        });
        reply.suspendUnlessSent(driver.loop);
    }
}
