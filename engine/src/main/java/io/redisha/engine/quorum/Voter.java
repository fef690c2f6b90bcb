package io.redisha.engine.quorum;

import io.redisha.engine.net.Address;

/** A node counts only under the ID that is listed for it. One that has lost its state has a new ID, and does not. */
public record Voter(Address address, long id) {
    static Voter parse(String text) {
        String[] parts = Fields.split(text, "@", 2, 2);
        return new Voter(Address.parse(parts[1]), Fields.id(parts[0]));
    }

    @Override
    public String toString() {
        return Fields.id(id) + "@" + address;
    }
}
