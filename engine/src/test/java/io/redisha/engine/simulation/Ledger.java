package io.redisha.engine.simulation;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges what clients are told. Every write appends a token of its own to a key, so a reply to {@code APPEND} gives that
 * token's place in the key's history, and a reply to {@code GET} gives all of the history so far. All replies from
 * masters must agree with one history.
 */
final class Ledger {
    static final List<String> KEYS = List.of("x", "y");

    private static final int TOKEN_LENGTH = 4;
    private static final int FIRST_TOKEN = 1000;
    private static final int UNKNOWN = 0;

    /** Each key's tokens as far as they are known. */
    private final Map<String, List<Integer>> histories = new HashMap<>();

    private final BitSet placed = new BitSet();
    private final BitSet acknowledged = new BitSet();
    private final BitSet refused = new BitSet();
    private final BitSet published = new BitSet();
    private int nextToken = FIRST_TOKEN;
    private int era;

    int acknowledgedCount;

    /** What was known when a request was sent. */
    record Request(String key, int era, int knownLength) {}

    int newToken() {
        return nextToken++;
    }

    Request request(String key) {
        return new Request(key, era, history(key).size());
    }

    /** A loss was reported, and rightly so. Only what is asked from now on is judged. */
    void forgive() {
        era++;
        histories.clear();
        placed.clear();
        published.clear();
    }

    void onAcknowledged(Request request, int token, long valueLength) {
        acknowledgedCount++;
        if (request.era() == era) {
            int index = (int) (valueLength / TOKEN_LENGTH) - 1;
            acknowledged.set(token);
            place(request.key(), index, token);
            if (index < request.knownLength()) {
                throw lost(request.key(), index, "a later write was put before it");
            }
        }
    }

    void onRefused(int token) {
        refused.set(token);
        requireNotRefused(token);
    }

    void onPublished(Request subscription, int token) {
        if (subscription.era() == era) {
            published.set(token);
        }
    }

    void onRead(Request request, String value, boolean linearizable) {
        if (request.era() != era) {
            return;
        }
        int length = value.length() / TOKEN_LENGTH;
        for (int i = 0; i < length; i++) {
            place(request.key(), i, Integer.parseInt(value, i * TOKEN_LENGTH, (i + 1) * TOKEN_LENGTH, 10));
        }
        if (linearizable && length < request.knownLength()) {
            throw Invariant.LINEARIZABLE_READS_ARE_FRESH.violated("a read of " + request.key() + " showed " + length
                    + " writes, after " + request.knownLength() + " had been shown");
        }
    }

    /** @param values what the master has for each key, now that nothing is under way */
    void checkFinal(List<String> values) {
        for (int i = 0; i < KEYS.size(); i++) {
            String key = KEYS.get(i);
            onRead(request(key), values.get(i), false);
            if (values.get(i).length() / TOKEN_LENGTH < history(key).size()) {
                throw lost(key, history(key).size() - 1, "it is not in the final value");
            }
        }
        published.andNot(placed);
        if (!published.isEmpty()) {
            throw Invariant.NO_REPLY_SHOWS_A_ROLLED_BACK_WRITE.violated(
                    "the writes " + published + " were announced to a subscriber, and are not in the final value");
        }
    }

    private void place(String key, int index, int token) {
        List<Integer> history = history(key);
        while (history.size() <= index) {
            history.add(UNKNOWN);
        }
        int known = history.get(index);
        if (known == token) {
            return;
        }
        if (known != UNKNOWN) {
            throw lost(key, index, "write " + token + " has its place");
        }
        if (placed.get(token)) {
            throw Invariant.ONE_COMMITTED_HISTORY.violated("write " + token + " is in two places");
        }
        history.set(index, token);
        placed.set(token);
        requireNotRefused(token);
    }

    private void requireNotRefused(int token) {
        if (refused.get(token) && placed.get(token)) {
            throw Invariant.REFUSED_WRITES_DO_NOT_HAPPEN.violated("write " + token + " got an error, yet happened");
        }
    }

    private Invariant.Violation lost(String key, int index, String evidence) {
        int token = history(key).get(index);
        Invariant invariant = acknowledged.get(token)
                ? Invariant.NO_ACKNOWLEDGED_WRITE_LOST
                : Invariant.NO_REPLY_SHOWS_A_ROLLED_BACK_WRITE;
        return invariant.violated("write " + token + " was number " + (index + 1) + " of " + key + ", but " + evidence);
    }

    private List<Integer> history(String key) {
        return histories.computeIfAbsent(key, _ -> new ArrayList<>());
    }
}
