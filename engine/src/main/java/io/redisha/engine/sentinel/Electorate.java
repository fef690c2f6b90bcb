package io.redisha.engine.sentinel;

import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The sentinels of one group: those declared as its peers, or else all that were ever heard from. */
final class Electorate {
    private final Group group;
    private final Identity self;
    private final List<Peer> peers = new ArrayList<>();

    Electorate(Group group, Map<Address, String> known) {
        this.group = group;
        this.self = group.context.self;
        known.forEach((address, id) -> {
            if (!id.equals(self.id())) {
                peers.add(new Peer(group, address, id));
            }
        });
    }

    void advance() {
        peers.forEach(Peer::advance);
    }

    void onPause(long millis) {
        peers.forEach(peer -> peer.giveFreshChance(millis));
    }

    /** Makes the list match the declared peers, if there are any. */
    void applySettings() {
        if (!declared().isEmpty()) {
            remove(peer -> !declared().contains(peer.address));
        }
        for (Address address : declared()) {
            if (!self.isAt(address) && peers.stream().noneMatch(peer -> peer.address.equals(address))) {
                peers.add(new Peer(group, address, ""));
            }
        }
    }

    /** Returns the sender, unless it is a stranger to the declared peers. */
    Optional<Peer> onHello(Hello hello) {
        Optional<Peer> sender = Group.find(peers, hello.sender());
        if (declared().isEmpty()) {
            sender = Optional.of(sender.filter(peer -> peer.id().equals(hello.id()))
                    .or(() -> reachableUnderAnotherAddress(hello.id()))
                    .orElseGet(() -> admit(hello)));
        }
        sender.ifPresent(peer -> peer.onHello(hello.id()));
        return sender;
    }

    /** A sentinel with several interfaces says hello from each. */
    private Optional<Peer> reachableUnderAnotherAddress(String id) {
        return withId(id).filter(Peer::isUsable);
    }

    /** A sentinel that has moved or been replaced must not count twice. */
    private Peer admit(Hello hello) {
        for (Peer old : remove(peer -> peer.isAt(hello.sender()) || peer.id().equals(hello.id()))) {
            boolean moved = old.id().equals(hello.id());
            group.publish(moved ? Event.SENTINEL_MOVED : Event.SENTINEL_REPLACED, old.describe());
        }
        Peer peer = new Peer(group, hello.sender(), "");
        peers.add(peer);
        return peer;
    }

    List<Peer> others() {
        return peers.stream().filter(peer -> !peer.isSelf()).toList();
    }

    List<Peer> usable() {
        return peers.stream().filter(peer -> !peer.isSelf() && peer.isUsable()).toList();
    }

    Optional<Peer> withId(String id) {
        return peers.stream().filter(peer -> peer.id().equals(id)).findFirst();
    }

    private int size() {
        return declared().isEmpty() ? others().size() + 1 : declared().size();
    }

    int majority() {
        return size() / 2 + 1;
    }

    int votesNeeded() {
        return Math.max(group.settings().quorum(), majority());
    }

    /** Whether enough sentinels are within reach to elect a leader. */
    boolean canElect() {
        return countWithSelf(usable().stream()) >= votesNeeded();
    }

    /** Counts these sentinels, and this one unless the declared peers leave it out. */
    int countWithSelf(Stream<Peer> others) {
        boolean listed = declared().isEmpty()
                || declared().stream().anyMatch(self::isAt)
                || peers.stream().anyMatch(Peer::isSelf);
        return (listed ? 1 : 0) + count(others);
    }

    static int count(Stream<Peer> peers) {
        return (int) peers.map(Peer::voter).distinct().count();
    }

    /** How many sentinels stand before this one. Those that seem down count too, as not all would agree on them. */
    int turn() {
        return count(others().stream().filter(peer -> peer.voter().compareTo(self.id()) < 0));
    }

    void disconnect() {
        peers.forEach(Peer::disconnect);
    }

    private List<Peer> remove(Predicate<Peer> unwanted) {
        List<Peer> removed = peers.stream().filter(unwanted).toList();
        peers.removeAll(removed);
        removed.forEach(Peer::disconnect);
        return removed;
    }

    private List<Address> declared() {
        return group.settings().peers();
    }
}
