package io.redisha.engine.simulation;

import static io.redisha.engine.simulation.Clock.MILLI;

import io.redisha.engine.net.Address;
import io.redisha.engine.net.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** TCP between hosts: a connection keeps its bytes in order, and an obstacle stalls it until that is lifted. */
final class Network {
    private static final long CONNECT_RETRY_MICROS = 200 * MILLI;

    private final World world;
    private final Map<Address, Host> hosts = new HashMap<>();
    private final List<Obstacle> obstacles = new ArrayList<>();
    private final Set<Socket> stalled = new LinkedHashSet<>();

    /** Sees what data nodes send each other, just before it leaves. */
    Tap tap = (from, to, bytes) -> {};

    /** How many bytes may be on their way before a link stops being writable. */
    int windowBytes = 1 << 20;

    interface Tap {
        void onSend(Host from, Host to, String bytes);
    }

    /** Stops what goes one way between two hosts: everything, or each connection from where it carries a text. */
    final class Obstacle {
        final Host from;
        final Host to;
        final String text;
        private boolean lifted;

        private Obstacle(Host from, Host to, String text) {
            this.from = from;
            this.to = to;
            this.text = text;
        }

        boolean isLifted() {
            return lifted;
        }

        void lift() {
            if (obstacles.remove(this)) {
                lifted = true;
                world.trace.note("network", () -> "lets through " + this);
                retryStalled();
            }
        }

        @Override
        public String toString() {
            return from + " -> " + to + (text.isEmpty() ? "" : " at " + text.replace("\r\n", " "));
        }
    }

    Network(World world) {
        this.world = world;
    }

    Host addHost(String name, Host.Kind kind) {
        Host host = new Host(name, kind);
        hosts.put(host.address, host);
        return host;
    }

    Obstacle block(Host from, Host to) {
        return holdBack(from, to, "");
    }

    Obstacle holdBack(Host from, Host to, String text) {
        Obstacle obstacle = new Obstacle(from, to, text);
        obstacles.add(obstacle);
        world.trace.note("network", () -> "stops " + obstacle);
        return obstacle;
    }

    List<Obstacle> obstacles() {
        return obstacles;
    }

    void heal() {
        List.copyOf(obstacles).forEach(Obstacle::lift);
    }

    boolean isBlocked(Host from, Host to) {
        for (Obstacle obstacle : obstacles) {
            if (obstacle.from == from && obstacle.to == to && obstacle.text.isEmpty()) {
                return true;
            }
        }
        return !to.powered;
    }

    void stall(Socket socket) {
        stalled.add(socket);
    }

    void retryStalled() {
        List<Socket> sockets = List.copyOf(stalled);
        stalled.clear();
        sockets.forEach(socket -> socket.receiveAt(world.clock.nowMicros() + world.networkMicros()));
    }

    Link connect(Program program, Address address, Link.Listener listener) {
        Host target = hosts.get(address);
        if (target == null) {
            throw Invariant.NO_INTERNAL_ERROR.violated(program + " dialled " + address + ", which nobody has");
        }
        Socket socket = new Socket(world, program, target, listener);
        world.clock.after(world.networkMicros(), () -> attempt(socket, program.host, target));
        return socket;
    }

    private void attempt(Socket socket, Host from, Host to) {
        if (socket.isClosed()) {
            return;
        }
        if (isBlocked(from, to) || isBlocked(to, from)) {
            world.clock.after(CONNECT_RETRY_MICROS, () -> attempt(socket, from, to));
        } else if (to.isUp()) {
            socket.join(new Socket(world, world.dice.pick(to.programs), from, null));
        } else {
            socket.refuse();
        }
    }
}
