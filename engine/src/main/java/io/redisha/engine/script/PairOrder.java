package io.redisha.engine.script;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sorts the pairs of a table as they are encoded. LuaJIT's own order differs between processes, so that equal tables
 * would not give equal strings after a failover. This one goes by the slots of Lua 5.1's hash table, which is also
 * Redis' order unless two keys fall in one slot.
 */
final class PairOrder {
    private final Lua lua;
    private final Buffer out;
    private final List<Pair> pairs = new ArrayList<>();
    private int strings;

    private static final class Pair {
        boolean named;
        double number;
        int hash;
        int start;
        int end;
    }

    PairOrder(Lua lua, Buffer out) {
        this.lua = lua;
        this.out = out;
    }

    /** Call it before encoding each pair, with the key and the value on top of the stack. */
    void beforePair() {
        Pair pair = new Pair();
        pair.start = out.size();
        pair.named = lua.type(-2) == Lua.STRING;
        if (pair.named) {
            lua.copy(-2, out);
            pair.hash = hash(out.array(), pair.start, out.size());
            out.truncate(pair.start);
            strings++;
        } else {
            pair.number = lua.toNumber(-2);
        }
        if (!pairs.isEmpty()) {
            pairs.getLast().end = pair.start;
        }
        pairs.add(pair);
    }

    void sort() {
        if (pairs.size() < 2) {
            return;
        }
        pairs.getLast().end = out.size();
        int first = pairs.getFirst().start;
        byte[] encoded = Arrays.copyOfRange(out.array(), first, out.size());
        int slotMask = strings < 2 ? 0 : -1 >>> Integer.numberOfLeadingZeros(strings - 1);
        pairs.sort((left, right) -> {
            int order = compareKeys(left, right, slotMask);
            if (order != 0) {
                return order;
            }
            return Arrays.compareUnsigned(
                    encoded, left.start - first, left.end - first, encoded, right.start - first, right.end - first);
        });
        out.truncate(first);
        for (Pair pair : pairs) {
            out.add(encoded, pair.start - first, pair.end - pair.start);
        }
    }

    /** Strings go last, by their slots. */
    private static int compareKeys(Pair left, Pair right, int slotMask) {
        if (left.named != right.named) {
            return Boolean.compare(left.named, right.named);
        }
        return left.named
                ? Integer.compare(left.hash & slotMask, right.hash & slotMask)
                : Double.compare(left.number, right.number);
    }

    private static int hash(byte[] key, int from, int to) {
        int hash = to - from;
        for (int i = to - 1; i >= from; i--) {
            hash ^= (hash << 5) + (hash >>> 2) + (key[i] & 0xff);
        }
        return hash;
    }
}
