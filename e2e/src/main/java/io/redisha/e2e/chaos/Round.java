package io.redisha.e2e.chaos;

import io.redisha.e2e.chaos.Strike.Kind;
import io.redisha.e2e.chaos.Strike.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Faults that overlap, on a group that is whole before and after. No kind comes twice, so at most one volume is lost
 * at a time, which is inside the guarantee.
 *
 * @param stagger from each strike to the next
 * @param hold from the last strike until all are undone
 */
public record Round(List<Strike> strikes, Duration stagger, Duration hold) {
    private static final List<Role> ROLES = List.of(Role.MASTER, Role.MASTER, Role.MASTER, Role.REPLICA, Role.SENTINEL);

    /** Endless, and decided by the seed. Every kind comes once before any comes again. */
    public static Stream<Round> plan(long seed) {
        var random = new Random(seed);
        List<Kind> deck = new ArrayList<>();
        return Stream.generate(() -> {
            if (deck.isEmpty()) {
                deck.addAll(List.of(Kind.values()));
                Collections.shuffle(deck, random);
            }
            List<Strike> strikes = draw(deck, random).stream()
                    .sorted(Comparator.naturalOrder())
                    .map(kind -> new Strike(kind, ROLES.get(random.nextInt(ROLES.size())), random.nextInt(1_000)))
                    .toList();
            // Either side of downAfter and maxLag.
            return new Round(
                    strikes, Duration.ofMillis(random.nextInt(3_000)), Duration.ofMillis(random.nextInt(500, 8_000)));
        });
    }

    /** Killing every pod spares no node for a second fault. */
    private static List<Kind> draw(List<Kind> deck, Random random) {
        Kind first = deck.removeLast();
        boolean paired = !deck.isEmpty() && first != Kind.KILL_ALL && deck.getLast() != Kind.KILL_ALL;
        return paired && random.nextInt(3) > 0 ? List.of(first, deck.removeLast()) : List.of(first);
    }
}
