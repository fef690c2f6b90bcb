package io.redisha.engine.sentinel;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.RespWriter;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The commands for looking inside a sentinel, and for drills. Nothing that they change is stored. */
final class DebugCommands {
    private final Driver driver;
    private final Machine machine;

    DebugCommands(Driver driver) {
        this.driver = driver;
        this.machine = driver.machine;
    }

    void register(CommandTable table) {
        table.family("admin")
                .add("sentinel|debug", -2, this::debug, Flag.ADMIN)
                .add("sentinel|info-cache", -3, this::infoCache, Flag.ADMIN)
                .add("sentinel|pending-scripts", 2, this::pendingScripts, Flag.ADMIN)
                .add("sentinel|simulate-failure", -3, this::simulateFailure, Flag.ADMIN);
    }

    private void debug(Call call) {
        if (call.count() == 2) {
            call.reply().map(Timing.values().length);
            for (Timing timing : Timing.values()) {
                call.reply().bulk(timing.label()).bulk(machine.millis(timing));
            }
            return;
        }
        Map<Timing, Long> changes = new EnumMap<>(Timing.class);
        for (int i = 2; i < call.count(); i += 2) {
            String name = call.text(i);
            Timing timing = Timing.named(name).orElse(null);
            if (timing == null || i + 1 == call.count()) {
                throw CommandException.error("Unknown option or number of arguments for SENTINEL DEBUG '" + name + "'");
            }
            CommandException refusal = CommandException.error(
                    "Invalid argument '" + call.text(i + 1) + "' for SENTINEL DEBUG '" + name + "'");
            changes.put(timing, call.integer(i + 1, 1, Integer.MAX_VALUE, refusal));
        }
        driver.feed(now -> machine.retime(changes, now));
        call.reply().ok();
    }

    private void infoCache(Call call) {
        driver.feed(machine::onTime);
        List<Group> groups = IntStream.range(2, call.count())
                .mapToObj(call::text)
                .distinct()
                .flatMap(name -> machine.group(name).stream())
                .toList();
        RespWriter reply = call.reply().array(2L * groups.size());
        for (Group group : groups) {
            reply.bulk(group.name).array(group.nodes().size());
            Stream.concat(Stream.of(group.master()), group.replicas().stream()).forEach(node -> {
                if (node.infoText().isEmpty()) {
                    reply.array(2).integer(0).nil();
                } else {
                    reply.array(2).integer(node.millisSinceInfoText()).bulk(node.infoText());
                }
            });
        }
    }

    private void pendingScripts(Call call) {
        List<ScriptRunner.Status> scripts = driver.scripts.pending();
        RespWriter reply = call.reply().array(scripts.size());
        for (ScriptRunner.Status script : scripts) {
            reply.map(5).bulk("argv").strings(script.command());
            reply.bulk("flags").bulk(script.isRunning() ? "running" : "scheduled");
            reply.bulk("pid").bulk(script.pid());
            reply.bulk(script.isRunning() ? "run-time" : "run-delay").bulk(script.millis());
            reply.bulk("retry-num").bulk(script.attempts());
        }
    }

    /** As in Redis, whatever does not ask for a crash calls off those that were asked for before. */
    private void simulateFailure(Call call) {
        machine.simulate(Set.of());
        Set<SimulatedCrash> crashes = EnumSet.noneOf(SimulatedCrash.class);
        for (int i = 2; i < call.count(); i++) {
            String label = call.text(i);
            if (label.equalsIgnoreCase("help")) {
                call.reply()
                        .strings(Stream.of(SimulatedCrash.values())
                                .map(crash -> crash.label)
                                .toList());
                return;
            }
            crashes.add(Stream.of(SimulatedCrash.values())
                    .filter(crash -> crash.label.equalsIgnoreCase(label))
                    .findFirst()
                    .orElseThrow(() -> CommandException.error("Unknown failure simulation specified")));
        }
        driver.feed(_ -> machine.simulate(crashes));
        call.reply().ok();
    }
}
