package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;
import static io.redisha.engine.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.List;

/**
 * One random run of a lone node under {@code appendfsync always}, whose disk is all that protects its data. It crashes
 * again and again, at any step of writing, compacting, saving, starting, stopping and turning the log off and on.
 */
final class PowerCuts {
    private static final int CRASHES = 8;

    private final Rig rig;
    private final Cluster cluster;
    private final Host host;
    private final Clock clock;
    private final Dice dice;
    private final List<Session> writers = new ArrayList<>();

    private PowerCuts(Rig rig) {
        this.rig = rig;
        cluster = rig.cluster;
        host = rig.host;
        clock = rig.clock;
        dice = rig.world.dice;
    }

    /** Returns how many writes were acknowledged. */
    static int run(World world) {
        try (Rig rig = new Rig(world, Rig.ALONE)) {
            world.slowness = world.dice.pick(List.of(0.0, 0.005));
            PowerCuts run = new PowerCuts(rig);
            for (int i = 0; i < CRASHES; i++) {
                run.live();
            }
            rig.start();
            run.audit();
            return rig.cluster.ledger.acknowledgedCount;
        }
    }

    private void live() {
        if (dice.chance(0.2)) {
            cluster.start(host);
        } else {
            rig.start();
            audit();
            for (int i = dice.between(1, 3); i > 0; i--) {
                writers.add(new Session(cluster, host));
                keepWriting(writers.getLast());
            }
            for (int i = dice.between(0, 3); i > 0; i--) {
                clock.run(dice.spread(100, 20 * MILLI));
                disturb();
            }
            if (dice.chance(0.1)) {
                cluster.terminate(host.program());
            }
        }
        if (dice.chance(0.7)) {
            host.disk.interruptAfter(dice.between(0, 25), () -> true, this::crash);
        }
        clock.run(dice.spread(200, writers.isEmpty() ? 400 * MILLI : 40 * MILLI));
        crash();
        stopWriting();
        host.disk.repair();
        // Or an order that is still on its way would reach the next process.
        clock.run(SECOND);
    }

    private void keepWriting(Session session) {
        if (!session.isClosed()) {
            if (dice.chance(0.2)) {
                session.writeFiller((int) dice.spread(100, 3000));
            }
            if (dice.chance(0.2)) {
                session.writeAndPublish(dice.pick(Ledger.KEYS));
            }
            session.write(dice.pick(Ledger.KEYS), () -> {
                clock.after(dice.spread(10, 20 * MILLI), () -> keepWriting(session));
            });
        }
    }

    private void stopWriting() {
        writers.forEach(Session::close);
        writers.clear();
    }

    private void disturb() {
        switch (dice.between(0, 7)) {
            case 0, 1, 2 -> rig.send(host, "BGREWRITEAOF");
            case 3 -> rig.send(host, "BGSAVE");
            case 4 -> cluster.breakDisk(host);
            case 5 -> {
                cluster.breakDisk(host);
                clock.run(dice.spread(MILLI, 300 * MILLI));
                host.disk.repair();
                clock.run(dice.spread(100 * MILLI, 1500 * MILLI));
            }
            default -> {
                // What was acknowledged until now must stay, though nothing is promised for later writes.
                stopWriting();
                rig.ask("CONFIG SET appendonly no");
                if (dice.chance(0.5)) {
                    clock.run(dice.spread(MILLI, 200 * MILLI));
                    rig.ask("CONFIG SET appendonly yes");
                }
            }
        }
    }

    private void crash() {
        if (dice.chance(0.7)) {
            cluster.cutPower(host);
        } else if (host.isUp()) {
            cluster.kill(host.program());
        }
    }

    private void audit() {
        List<String> values = Ledger.KEYS.stream()
                .map(key -> rig.ask("GET " + key).replace("nil", ""))
                .toList();
        cluster.ledger.checkFinal(values);
    }
}
