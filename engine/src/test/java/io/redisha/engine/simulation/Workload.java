package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;

import io.redisha.engine.net.Link;
import io.redisha.engine.resp.Reply;
import io.redisha.engine.resp.RespClient;
import java.util.List;

/** Clients that write, read and listen. They go to any node that takes itself for a master, and sometimes to others. */
final class Workload {
    private static final long PATIENCE_MICROS = 400 * MILLI;

    private final Cluster cluster;
    private final Clock clock;
    private final Dice dice;
    private final long pauseMicros;
    private final List<User> users = List.of(new User(0.9), new User(0.6), new User(0));
    private Subscriber subscriber;
    private boolean stopped;

    Workload(Cluster cluster) {
        this.cluster = cluster;
        clock = cluster.world.clock;
        dice = cluster.world.dice;
        pauseMicros = dice.spread(60 * MILLI, 400 * MILLI);
    }

    void start() {
        users.forEach(User::keepActing);
    }

    /** Has a client act at once, since the moment is a dangerous one. */
    void nudge() {
        clock.after(dice.spread(10, 5 * MILLI), dice.pick(users)::act);
    }

    void stop() {
        stopped = true;
        users.forEach(User::hangUp);
    }

    private Program pickMaster() {
        List<Program> masters = cluster.nodes();
        masters.removeIf(node -> !node.replication.isMaster());
        return masters.isEmpty() ? null : dice.pick(masters);
    }

    private final class User {
        private final double writeShare;
        private Session session;
        private long askedAtMicros;

        User(double writeShare) {
            this.writeShare = writeShare;
        }

        void keepActing() {
            if (!stopped) {
                act();
                clock.after(dice.spread(pauseMicros / 20, pauseMicros), this::keepActing);
            }
        }

        void act() {
            if (stopped) {
                return;
            }
            if (session != null && isDoneWith(session)) {
                hangUp();
            }
            if (session == null) {
                connect();
            } else if (session.isIdle() || dice.chance(0.2)) {
                askedAtMicros = session.isIdle() ? clock.nowMicros() : askedAtMicros;
                ask();
            }
        }

        private boolean isDoneWith(Session session) {
            return session.isClosed()
                    || (session.isIdle()
                            ? dice.chance(session.wasRefused() ? 0.7 : 0.04)
                            : clock.nowMicros() - askedAtMicros > PATIENCE_MICROS);
        }

        private void connect() {
            Program master = pickMaster();
            if (master == null && dice.chance(0.8)) {
                return;
            }
            session = new Session(
                    cluster, master == null || dice.chance(0.1) ? dice.pick(cluster.dataHosts) : master.host);
            askedAtMicros = clock.nowMicros();
            if (!dice.chance(writeShare)) {
                session.readWithRole(dice.pick(Ledger.KEYS), value -> {});
            }
            ask();
            if (master != null && (subscriber == null || !subscriber.hearsMaster())) {
                if (subscriber != null) {
                    subscriber.client.close();
                }
                subscriber = master.host.programs.size() == 1 ? new Subscriber(master) : null;
            }
        }

        private void ask() {
            if (dice.chance(writeShare / 4)) {
                session.writeFiller((int) dice.spread(100, 2000));
            }
            for (int left = dice.chance(0.8) ? 1 : dice.between(2, 4); left > 0; left--) {
                String key = dice.pick(Ledger.KEYS);
                if (!dice.chance(writeShare)) {
                    session.read(key);
                } else if (dice.chance(0.2)) {
                    session.writeAndPublish(key);
                } else {
                    session.write(key, () -> {});
                }
            }
        }

        void hangUp() {
            if (session != null) {
                session.close();
                session = null;
            }
        }
    }

    /** A replica's subscribers may hear of writes that are rolled back, so this one stops with its master's reign. */
    private final class Subscriber implements RespClient.Listener {
        private final Program master;
        private final int roleChanges;
        private final int hostStarts;
        private final RespClient client;
        private final Ledger.Request subscription = cluster.ledger.request(Ledger.KEYS.getFirst());
        private boolean closed;

        Subscriber(Program master) {
            this.master = master;
            roleChanges = master.roleChanges;
            hostStarts = master.host.starts;
            client = new RespClient(cluster.clients, master.host.address, this);
        }

        boolean hearsMaster() {
            return !closed && master.roleChanges == roleChanges && master.host.starts == hostStarts;
        }

        @Override
        public void onOpen() {
            client.send(List.of("SUBSCRIBE", Session.CHANNEL), reply -> {});
        }

        @Override
        public void onMessage(Reply message) {
            if (hearsMaster() && !stopped) {
                String token = Session.text(((Reply.Array) message).elements().getLast());
                cluster.world.trace.note(cluster.clients, () -> master + " announced write " + token);
                cluster.ledger.onPublished(subscription, Integer.parseInt(token));
            }
        }

        @Override
        public void onClosed(Link.Failure failure) {
            closed = true;
        }
    }
}
