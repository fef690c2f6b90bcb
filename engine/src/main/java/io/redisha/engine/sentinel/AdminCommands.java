package io.redisha.engine.sentinel;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.Address;
import java.nio.file.Path;
import java.util.List;

/** The commands that change what a sentinel watches. A change is answered once it is stored. */
final class AdminCommands {
    private final Driver driver;
    private final Machine machine;
    private final Path directory;

    AdminCommands(Driver driver, Path directory) {
        this.driver = driver;
        this.machine = driver.machine;
        this.directory = directory;
    }

    void register(CommandTable table) {
        table.family("admin")
                .add("sentinel|failover", 3, this::failover, Flag.ADMIN)
                .add("sentinel|monitor", 6, this::monitor, Flag.ADMIN, Flag.NO_MULTI)
                .add("sentinel|remove", 3, this::remove, Flag.ADMIN, Flag.NO_MULTI)
                .add("sentinel|reset", 3, this::reset, Flag.ADMIN)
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
        if (call.integer(5, Long.MIN_VALUE, Integer.MAX_VALUE, CommandException.error("Invalid quorum")) < 1) {
            throw CommandException.error("Quorum must be 1 or greater.");
        }
        GroupState state;
        try {
            state = GroupState.initial(
                    Values.masterName(call.text(2)),
                    defaults().with("quorum", call.text(5)),
                    Values.dialable(Address.of(call.text(3), call.text(4))));
        } catch (IllegalArgumentException e) {
            throw CommandException.error(requireNonNull(e.getMessage()));
        }
        if (machine.group(state.name()).isPresent()) {
            throw CommandException.error("Duplicate master name.");
        }
        LaterReply.onceStored(call, driver, now -> machine.monitor(state, now));
    }

    private GroupSettings defaults() {
        GroupSettings settings = new GroupSettings(directory);
        long downAfter = machine.millis(Timing.DEFAULT_DOWN_AFTER);
        if (downAfter != settings.downAfterMillis()) {
            settings = settings.with("down-after-milliseconds", Long.toString(downAfter));
        }
        long timeout = machine.millis(Timing.DEFAULT_FAILOVER_TIMEOUT);
        if (timeout != settings.failoverTimeoutMillis()) {
            settings = settings.with("failover-timeout", Long.toString(timeout));
        }
        return settings;
    }

    private void remove(Call call) {
        Group group = QueryCommands.group(call, driver);
        LaterReply.onceStored(call, driver, now -> machine.remove(group, now));
    }

    private void reset(Call call) {
        List<Group> groups = machine.groups().stream()
                .filter(group -> Glob.matches(call.arg(2), Slice.of(group.name)))
                .toList();
        driver.feed(now -> groups.forEach(group -> machine.reset(group, now)));
        call.reply().integer(groups.size());
    }

    private void flushConfig(Call call) {
        if (!driver.storage.hasFile()) {
            throw CommandException.error("The sentinel has no writable configuration file");
        }
        LaterReply.onceStored(call, driver, _ -> driver.storage.includeServerSettings());
    }
}
