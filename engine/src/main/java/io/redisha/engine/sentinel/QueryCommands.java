package io.redisha.engine.sentinel;

import static java.util.Objects.requireNonNull;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.net.Address;
import io.redisha.engine.resp.RespWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The commands through which clients and other sentinels ask and tell a sentinel things. */
final class QueryCommands {
    private final Driver driver;
    private final Machine machine;
    private final String id;

    QueryCommands(Driver driver, String id) {
        this.driver = driver;
        this.machine = driver.machine;
        this.id = id;
    }

    void register(CommandTable table) {
        CommandTable.Family family = table.family("admin");
        family.add("sentinel|get-master-addr-by-name", 3, this::masterAddress, Flag.ADMIN)
                .add("sentinel|master", 3, call -> write(call, Views.master(group(call, driver))), Flag.ADMIN)
                .add("sentinel|masters", 2, this::masters, Flag.ADMIN)
                .add("sentinel|replicas", 3, this::replicas, Flag.ADMIN)
                .add("sentinel|slaves", 3, this::replicas, Flag.ADMIN)
                .add("sentinel|sentinels", 3, this::sentinels, Flag.ADMIN)
                .add("sentinel|ckquorum", 3, this::checkQuorum, Flag.ADMIN)
                .add("sentinel|is-master-down-by-addr", 6, this::isMasterDown, Flag.ADMIN, Flag.NO_MULTI)
                .add("sentinel|myid", 2, call -> call.reply().bulk(id), Flag.ADMIN)
                .add("sentinel|help", 2, QueryCommands::help)
                .add("role", 1, this::role, Flag.FAST);
        table.family("pubsub").add("publish", 3, this::publish, Flag.PUBSUB, Flag.FAST);
    }

    /** The group that the command names, brought up to the present time. */
    static Group group(Call call, Driver driver) {
        driver.feed(driver.machine::onTime);
        return driver.machine
                .group(call.text(2))
                .orElseThrow(() -> CommandException.error("No such master with that name"));
    }

    private void masterAddress(Call call) {
        machine.group(call.text(2))
                .map(group -> group.master().announced())
                .ifPresentOrElse(
                        master -> call.reply().array(2).bulk(master.host()).bulk(master.port()),
                        () -> call.reply().nilArray());
    }

    private void masters(Call call) {
        driver.feed(machine::onTime);
        write(call, machine.groups().stream().map(Views::master));
    }

    private void replicas(Call call) {
        Stream<Node> replicas = group(call, driver).replicas().stream();
        write(call, replicas.filter(node -> node.info().isAnnounced()).map(Views::replica));
    }

    private void sentinels(Call call) {
        write(call, group(call, driver).electorate.others().stream().map(Views::sentinel));
    }

    private void checkQuorum(Call call) {
        Group group = group(call, driver);
        int usable = group.electorate.countWithSelf(group.electorate.usable().stream());
        List<String> faults = new ArrayList<>();
        if (usable < group.settings().quorum()) {
            faults.add("Not enough available Sentinels to reach the specified quorum for this master");
        }
        if (usable < group.electorate.majority()) {
            faults.add("Not enough available Sentinels to reach the majority and authorize a failover");
        }
        if (!faults.isEmpty()) {
            throw new CommandException("NOQUORUM " + usable + " usable Sentinels. " + String.join(". ", faults));
        }
        call.reply().status("OK " + usable + " usable Sentinels. Quorum and failover authorization can be reached");
    }

    private void isMasterDown(Call call) {
        Address master;
        Vote request;
        try {
            master = Address.of(call.text(2), call.text(3));
            request = new Vote(call.text(5), Vote.parseEpoch(call.text(4)));
        } catch (IllegalArgumentException e) {
            throw CommandException.error(requireNonNull(e.getMessage()));
        }
        LaterReply reply = new LaterReply(call);
        driver.feed(now -> machine.onQuestion(master, request, now, verdict -> reply.send(out -> write(out, verdict))));
        reply.suspendUnlessSent(driver.loop);
    }

    private static void write(RespWriter out, Machine.Verdict verdict) {
        Vote vote = verdict.vote();
        out.array(3).flag(verdict.isDown()).bulk(vote.leader()).integer(vote.epoch());
    }

    private void role(Call call) {
        List<String> names = machine.groups().stream().map(group -> group.name).toList();
        call.reply().array(2).bulk("sentinel").strings(names);
    }

    private void publish(Call call) {
        if (!call.text(1).equals(Hello.CHANNEL)) {
            throw CommandException.error("Only HELLO messages are accepted by Sentinel instances.");
        }
        Hello.parse(call.text(2)).ifPresent(hello -> driver.feed(now -> machine.onHello(hello, now)));
        call.reply().integer(1);
    }

    private static void help(Call call) {
        call.help(
                "GET-MASTER-ADDR-BY-NAME <name>",
                "    The host and port of the master.",
                "MASTER <name> | MASTERS",
                "    The state and settings of one master, or of all.",
                "REPLICAS <name> | SENTINELS <name>",
                "    The state of a master's replicas, or of its other sentinels.",
                "CKQUORUM <name>",
                "    Whether enough sentinels are reachable for a failover.",
                "IS-MASTER-DOWN-BY-ADDR <host> <port> <epoch> <id|*>",
                "    Whether this sentinel sees a master down. With an ID, also asks for its vote.",
                "MYID",
                "    This sentinel's ID.",
                "FAILOVER <name>",
                "    Moves the master's role to a replica, with no agreement from other sentinels.",
                "MONITOR <name> <host> <port> <quorum> | REMOVE <name>",
                "    Starts or stops watching a master.",
                "SET <name> <option> <value> [<option> <value> ...]",
                "    Changes a master's settings.",
                "RESET <pattern>",
                "    Forgets the discovered replicas and sentinels of the matching masters.",
                "FLUSHCONFIG",
                "    Rewrites the configuration file now.",
                "CONFIG GET <pattern> [<pattern> ...] | CONFIG SET <option> <value> [<option> <value> ...]",
                "    Shows or changes the settings of the whole sentinel.",
                "DEBUG [<timing> <milliseconds> ...]",
                "    Shows or changes the built-in periods and timeouts, until the next restart.",
                "INFO-CACHE <name> [<name> ...]",
                "    What each node last answered to INFO, and how long ago.",
                "PENDING-SCRIPTS",
                "    The scripts that are running, or waiting to.",
                "SIMULATE-FAILURE [CRASH-AFTER-ELECTION] [CRASH-AFTER-PROMOTION] [HELP]",
                "    Makes this sentinel exit at that point of the next failover that it leads.");
    }

    private static void write(Call call, Stream<Map<String, Object>> views) {
        List<Map<String, Object>> all = views.toList();
        call.reply().array(all.size());
        all.forEach(fields -> write(call, fields));
    }

    static void write(Call call, Map<String, ?> fields) {
        call.reply().map(fields.size());
        fields.forEach((name, value) -> call.reply().bulk(name).bulk(value.toString()));
    }
}
