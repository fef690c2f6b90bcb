package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Makes things go wrong, at random times and in ambush at the steps of elections, syncs and changes of voters. Each run
 * has only some kinds of fault, since a mix of all would seldom leave a group well enough to reach the deeper states.
 */
final class Faults {
    /** What data nodes send at the dangerous moments. The last is a marker in the stream. */
    private static final List<String> DANGER_SIGNS =
            List.of("FENCE", "PROBE", "INVITE", "TAKEOVER", "PSYNC", "+CONTINUE", "$EOF", "\r\nredisha-marker/");

    private enum Kind {
        ISOLATE,
        SPLIT,
        /** A split, with an election on the side that the master is not on. */
        COUP,
        BLOCK_ONE_WAY,
        BREAK_LINK,
        PAUSE,
        KILL,
        CUT_POWER,
        /** A power cut on every host at once. */
        BLACKOUT,
        /** A kill or a power cut between two of the host's next few changes to its disk. */
        CRASH_AT_DISK,
        BREAK_DISK,
        TERMINATE,
        TWIN,
        SAVE,
        CHANGE_LOG,
        HAND_OVER,
        STRAY_TAKEOVER,
        STRAY_REPLICAOF,
        CHANGE_MEMBERS,
        CHANGE_W
    }

    private final Cluster cluster;
    private final Caretaker caretaker;
    private final Workload workload;
    private final World world;
    private final Dice dice;
    private final List<Kind> kinds = new ArrayList<>();
    private final List<String> signs = new ArrayList<>();
    private final long gapMicros;
    private final double ambushChance;

    /** Whether more voters may lose their state than the guarantee covers. */
    private final boolean reckless;

    private int ambushesLeft = 12;
    private boolean stopped;

    int count;
    int blackouts;

    Faults(Cluster cluster, Caretaker caretaker, Workload workload) {
        this.cluster = cluster;
        this.caretaker = caretaker;
        this.workload = workload;
        world = cluster.world;
        dice = world.dice;
        while (kinds.size() < 3) {
            for (Kind kind : Kind.values()) {
                for (int weight = dice.chance(0.45) ? dice.between(1, 3) : 0; weight > 0; weight--) {
                    kinds.add(kind);
                }
            }
        }
        if (dice.chance(0.3)) {
            // Two masters at once are what most rules are about.
            kinds.addAll(Collections.nCopies(kinds.size() / 2, Kind.COUP));
        }
        DANGER_SIGNS.stream().filter(sign -> dice.chance(0.5)).forEach(signs::add);
        gapMicros = dice.spread(200 * MILLI, 1000 * MILLI);
        ambushChance = dice.pick(List.of(0.05, 0.2, 0.5));
        reckless = dice.chance(0.15);
        cluster.onExit = this::restartLater;
    }

    void start() {
        world.slowness = dice.pick(List.of(0.0, 0.005, 0.05));
        world.network.windowBytes = dice.chance(0.2) ? 200 : world.network.windowBytes;
        world.network.tap = this::ambush;
        keepStriking();
    }

    /** Repairs everything, except that lost state stays lost. */
    void stop() {
        stopped = true;
        world.trace.note("faults", () -> "stop");
        world.slowness = 0;
        world.network.tap = (from, to, bytes) -> {};
        world.network.heal();
        for (Host host : hosts()) {
            endTwin(host);
            host.disk.repair();
            if (host.isUp()) {
                host.program().resume();
            } else if (host.starts > 0) {
                cluster.start(host);
            }
        }
    }

    private void keepStriking() {
        later(dice.spread(gapMicros / 30, gapMicros), () -> {
            Program leader = cluster.leader();
            strike(leader != null && dice.chance(0.35) ? leader.host : dice.pick(hosts()));
            keepStriking();
        });
    }

    private void ambush(Host from, Host to, String bytes) {
        for (String sign : signs) {
            if (ambushesLeft > 0 && bytes.contains(sign) && dice.chance(ambushChance)) {
                ambushesLeft--;
                workload.nudge();
                if (dice.chance(0.5)) {
                    count++;
                    later(duration(), world.network.holdBack(from, to, sign)::lift);
                }
                if (dice.chance(0.7)) {
                    Host victim = dice.pick(List.of(from, to, dice.pick(hosts())));
                    later(dice.spread(20, 10 * MILLI), () -> strike(victim));
                }
            }
        }
    }

    private void strike(Host host) {
        if (!host.isUp()) {
            return;
        }
        count++;
        Program program = dice.pick(host.programs);
        Kind kind = dice.pick(kinds);
        switch (kind) {
            case ISOLATE -> partition(List.of(host));
            case SPLIT ->
                partition(hosts().stream()
                        .filter(other -> other == host || dice.chance(0.35))
                        .toList());
            case COUP -> coup();
            case BLOCK_ONE_WAY -> {
                Host other = dice.pick(hosts());
                later(duration(), (dice.chance(0.5) ? block(host, other) : block(other, host))::lift);
            }
            case BREAK_LINK ->
                List.copyOf(program.sockets).stream()
                        .filter(socket -> dice.chance(0.5))
                        .forEach(Socket::reset);
            case PAUSE -> pause(program);
            case KILL, CUT_POWER -> crash(host, kind == Kind.CUT_POWER);
            case BLACKOUT -> blackOut();
            case CRASH_AT_DISK -> {
                boolean cutPower = dice.chance(0.7);
                host.disk.interruptAfter(dice.between(0, 12), () -> mayCrash(host), () -> crash(host, cutPower));
            }
            case BREAK_DISK -> {
                // A node that cannot sync what it has loaded rightly exits.
                if (host.kind == Host.Kind.DATA && host.program().replication.hasStarted()) {
                    cluster.breakDisk(host);
                    later(duration(), host.disk::repair);
                }
            }
            case TERMINATE -> {
                if (host.programs.size() == 1 && mayRestart(host)) {
                    cluster.terminate(program);
                }
            }
            case TWIN -> startTwin(host);
            case CHANGE_MEMBERS -> changeMembers(host);
            case CHANGE_W -> changeW();
            case SAVE, CHANGE_LOG, HAND_OVER, STRAY_TAKEOVER, STRAY_REPLICAOF -> command(host, kind);
        }
    }

    private Network.Obstacle block(Host from, Host to) {
        return world.network.block(from, to);
    }

    private void coup() {
        Program leader = cluster.leader();
        List<Host> rebels = hosts();
        rebels.removeIf(host -> host.kind != Host.Kind.DATA || (leader != null && host == leader.host));
        Host candidate = dice.pick(rebels);
        partition(hosts().stream()
                .filter(host -> host != candidate && (!rebels.contains(host) || dice.chance(0.25)))
                .toList());
        workload.nudge();
        later(dice.spread(100, 100 * MILLI), () -> cluster.command(candidate, "QUORUM", "TAKEOVER", "0", "999"));
    }

    private void partition(List<Host> side) {
        long duration = duration();
        boolean outwards = dice.chance(0.85);
        boolean inwards = !outwards || dice.chance(0.85);
        for (Host inside : side) {
            for (Host outside : hosts()) {
                if (outwards && !side.contains(outside)) {
                    later(duration, block(inside, outside)::lift);
                }
                if (inwards && !side.contains(outside)) {
                    later(duration, block(outside, inside)::lift);
                }
            }
        }
    }

    private void pause(Program program) {
        world.trace.note(program, () -> "is paused");
        program.pause();
        later(duration(), () -> {
            world.trace.note(program, () -> "goes on");
            program.resume();
        });
    }

    /** It spares only the hosts whose loss the guarantee would not cover. */
    private void blackOut() {
        hosts().forEach(host -> crash(host, true));
        blackouts += cluster.nodes().isEmpty() ? 1 : 0;
    }

    private boolean mayCrash(Host host) {
        return host.programs.size() == 1 && mayRestart(host) && (host.keepsVoterInACrash() || mayLoseState(host));
    }

    private void crash(Host host, boolean cutPower) {
        if (!mayCrash(host)) {
            return;
        }
        if (cutPower) {
            cluster.cutPower(host);
        } else {
            cluster.kill(host.program());
        }
        restartLater(host);
    }

    /** A sentinel with no list of members and no file would know only the first master. */
    private boolean mayRestart(Host host) {
        return host.kind == Host.Kind.DATA || cluster.setup.listed();
    }

    private boolean mayLoseState(Host host) {
        return reckless || !cluster.watcher.exceedsGuaranteeWithout(host);
    }

    private void restartLater(Host host) {
        if (!stopped && dice.chance(host.keepsVoterInACrash() ? 0.1 : 0.4) && mayLoseState(host)) {
            host.forgetVoter();
            if (dice.chance(0.5)) {
                world.trace.note(host, () -> "loses its disk");
                host.disk.erase();
            } else {
                world.trace.note(host, () -> "gets an old snapshot, if it ever saved one");
                host.disk.restoreOldSnapshot(dice);
            }
        }
        world.clock.after(dice.spread(MILLI, 1000 * MILLI), () -> {
            if (!host.isUp()) {
                cluster.start(host);
            }
        });
    }

    /** Resets assume one process at each address, so a run that may need them to report a loss has no twins. */
    private void startTwin(Host host) {
        if (host.kind == Host.Kind.DATA
                && !reckless
                && cluster.watcher.hasGroup()
                && mayLoseState(host)
                && cluster.dataHosts.stream().allMatch(other -> other.programs.size() < 2)) {
            host.disk = dice.chance(0.5) ? new MemoryDisk() : host.disk.copyOfSnapshot();
            host.forgetVoter();
            cluster.start(host);
            later(duration(), () -> endTwin(host));
        }
    }

    private void endTwin(Host host) {
        if (host.programs.size() > 1) {
            cluster.kill(host.programs.getFirst());
        }
    }

    private void command(Host host, Kind kind) {
        if (host.kind == Host.Kind.SENTINEL) {
            cluster.command(host, "SENTINEL", "FAILOVER", Cluster.GROUP);
        } else if (kind == Kind.CHANGE_LOG && cluster.setup.log() == Setup.Log.CHANGING) {
            String on = dice.chance(0.7) ? "yes" : "no";
            cluster.command(host, "CONFIG", "SET", "appendonly", on, "appendfsync", dice.pick(List.of("always", "no")));
        } else if (kind == Kind.CHANGE_LOG) {
            cluster.command(host, "BGREWRITEAOF");
        } else if (kind == Kind.SAVE) {
            cluster.command(host, "BGSAVE");
        } else if (kind == Kind.HAND_OVER) {
            Program leader = cluster.leader();
            cluster.command(leader == null ? host : leader.host, "FAILOVER", "TIMEOUT", "500");
        } else if (kind == Kind.STRAY_TAKEOVER) {
            long term = caretaker.latestTerm();
            String epoch = Long.toString(dice.chance(0.7) ? 0 : term + dice.between(0, 3));
            String deposed = Long.toString(dice.pick(List.of(0L, term, term, term + 100)));
            cluster.command(host, "QUORUM", "TAKEOVER", epoch, deposed);
        } else {
            cluster.command(host, "REPLICAOF", dice.pick(cluster.members).toString(), Integer.toString(Host.PORT));
        }
    }

    /** Like the operator, it adds at any time, and takes a member away only from a group that is in good order. */
    private void changeMembers(Host host) {
        List<Host> members = cluster.members;
        List<Host> others = new ArrayList<>(cluster.dataHosts);
        others.removeAll(members);
        if (cluster.setup.listed()
                && members.contains(host)
                && members.size() > Math.max(cluster.w + 1, cluster.setup.nodes() - 1)
                && cluster.isHealthy()
                && cluster.nodes().stream().allMatch(caretaker::isConfigured)
                && (others.isEmpty() || dice.chance(0.5))) {
            members.remove(host);
        } else if (!others.isEmpty() && cluster.watcher.hasGroup()) {
            members.add(dice.pick(others));
            if (members.getLast().starts == 0) {
                cluster.start(members.getLast());
            }
        }
        world.trace.note("operator", () -> "wants the members " + members);
        if (cluster.setup.listed()) {
            cluster.sentinels.forEach(sentinel ->
                    cluster.command(sentinel, "SENTINEL", "SET", Cluster.GROUP, "members", Cluster.addresses(members)));
        }
    }

    private void changeW() {
        cluster.w = dice.between(1, cluster.members.size() - 1);
        world.trace.note("operator", () -> "wants w = " + cluster.w);
    }

    private long duration() {
        return dice.spread(10 * MILLI, 2500 * MILLI);
    }

    private void later(long micros, Runnable task) {
        world.clock.after(micros, () -> {
            if (!stopped) {
                task.run();
            }
        });
    }

    private List<Host> hosts() {
        List<Host> hosts = new ArrayList<>(cluster.dataHosts);
        hosts.removeIf(host -> host.starts == 0);
        hosts.addAll(cluster.sentinels);
        return hosts;
    }
}
