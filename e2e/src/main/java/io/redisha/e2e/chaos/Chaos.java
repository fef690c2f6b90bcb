package io.redisha.e2e.chaos;

import io.redisha.e2e.chaos.Outcome.Incident;
import io.redisha.e2e.client.Route;
import io.redisha.e2e.client.Wire;
import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Fault;
import io.redisha.e2e.group.Group;
import io.redisha.e2e.group.MasterWatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/** Takes a group through rounds of faults, while clients append to lists and read them. */
public final class Chaos {
    private final Cluster cluster;
    private final Group group;
    private final Instant began = Instant.now();
    private final List<Incident> incidents = new ArrayList<>();
    private final List<MasterWatch.Arrival> masters = new ArrayList<>();

    private Chaos(Cluster cluster, Group group) {
        this.cluster = cluster;
        this.group = group;
    }

    /** Ends early if the group does not heal after a round. */
    public static Outcome run(Cluster cluster, Group group, Stream<Round> rounds) {
        Cluster.requireLocal("bring chaos to");
        return new Chaos(cluster, group).run(rounds);
    }

    private Outcome run(Stream<Round> rounds) {
        group.client().startWriters();
        group.client().startReaders();
        group.awaitWrites(Route.values());
        String unhealed = "";
        try {
            rounds.forEachOrdered(this::watch);
        } catch (ConditionTimeoutException e) {
            unhealed = "The group did not heal: " + e.getMessage();
        }
        Instant ended = Instant.now();
        try {
            return new Outcome(began, ended, incidents, masters, group.client().stopWriters(), unhealed);
        } catch (Wire.ClientFailed e) {
            String unread = unhealed + " No master gave the final lists: " + e.getMessage();
            return new Outcome(began, ended, incidents, masters, List.of(), unread.strip());
        }
    }

    /** A watch for each round, as the API server ends those that last. */
    private void watch(Round round) {
        var watch = new MasterWatch(group);
        try (watch) {
            inflict(round);
            group.awaitHealthy();
            group.awaitWrites(Route.values());
        } finally {
            for (MasterWatch.Arrival arrival : watch.arrivals()) {
                if (masters.isEmpty() || !masters.getLast().pod().equals(arrival.pod())) {
                    masters.add(arrival);
                }
            }
        }
    }

    private void inflict(Round round) {
        var saboteur = new Saboteur(cluster, group);
        List<Fault> faults = new ArrayList<>();
        try (Fault _ = Fault.all(faults)) {
            for (Strike strike : round.strikes()) {
                pause(faults.isEmpty() ? Duration.ZERO : round.stagger());
                faults.add(begin(saboteur, strike));
            }
            pause(round.hold());
        }
    }

    private Fault begin(Saboteur saboteur, Strike strike) {
        Instant struck = Instant.now();
        Saboteur.Blow blow = saboteur.strike(strike);
        IO.println("%5d s  %s: %s"
                .formatted(Duration.between(began, struck).toSeconds(), Outcome.words(strike.kind()), blow.target()));
        Instant done = Instant.now();
        return () -> {
            blow.fault().close();
            incidents.add(new Incident(
                    strike.kind(), blow.target(), struck, blow.fault().equals(Fault.NONE) ? done : Instant.now()));
        };
    }

    public static void pause(Duration duration) {
        long deadline = System.nanoTime() + duration.toNanos();
        while (deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(deadline - System.nanoTime());
        }
    }
}
